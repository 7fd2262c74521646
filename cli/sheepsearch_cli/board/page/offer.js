// What the user is asked for: the prompt under the board, its buttons, and the choice between moves with the same clicks.

/** @import { Game, Option, Shown, Worth } from "./messages.js" */
import { worthView } from "./badges.js";
import { chooserView } from "./chooser.js";
import { cancelEntry, chooseGroup, entry, groups, otherGroupAt, play } from "./entry.js";
import { pieceIcon } from "./pieces.js";
import { send, sendHere } from "./socket.js";
import { shownAdvice, state } from "./state.js";
import { button, h, redraw } from "./view.js";
import { leadText, percent } from "./words.js";

const LONGEST_SHORT_LABEL = 3;

/** While its button is pointed at, a move is drawn on the board. @param {Option} option */
function pointing(option) {
  /** @param {Option | null} pointed */
  const point = (pointed) => () => {
    entry.pointed = pointed;
    redraw();
  };
  return { onpointerenter: point(option), onfocus: point(option), onpointerleave: point(null), onblur: point(null) };
}

/** @param {Option} option */
function face(option) {
  return [option.icon && pieceIcon(option.icon), option.label && h("b", {}, option.label)];
}

/** @param {Option} option */
function optionButton(option) {
  const line = shownAdvice()?.lines.find((each) => each.turn[0] === option.move);
  const odds = option.chance ? h("small", {}, percent(option.chance)) : null;
  const props = { title: option.words, "data-move": option.move, ...pointing(option) };
  return button(
    [...face(option), option.note && h("small", {}, option.note), odds, line && worthView(line)],
    () => play([option.move]),
    props,
  );
}

/** @param {Shown} shown */
function viewerButton({ turn, viewer, viewers }) {
  const isHidden = viewer && turn !== viewer && turn && viewers.includes(turn);
  return isHidden && button(`See as ${turn}`, () => send("look", { viewer: turn }), { class: "primary" });
}

/** @param {Game} game */
export function offerView({ shown, retry }) {
  const { offer } = shown;
  const isOpen = !retry || retry.state === "asking";
  const groupButtons = groups().map((group) =>
    button(group, () => chooseGroup(group), { "aria-pressed": group === entry.group }),
  );
  const buttons = [
    groupButtons.length > 1 && h("span.segments", {}, groupButtons),
    ...offer.options.filter((option) => !option.clicks.length).map(optionButton),
    offer.random && !retry && button(offer.random, () => sendHere("randomise"), { class: "primary" }),
    viewerButton(shown),
  ];
  return h(
    "div.offer",
    {},
    h("p.prompt", { "aria-live": "polite" }, isOpen && offer.prompt),
    h("div.buttons", {}, isOpen && buttons),
  );
}

/** @param {Worth} one @param {Worth} other */
function bestFirst(one, other) {
  return other.chance - one.chance || (other.lead ?? 0) - (one.lead ?? 0);
}

/** @param {Game} game */
export function questionView({ shown, retry }) {
  const cell = entry.clicked.at(-1);
  if (!(cell && entry.asked.length)) return null;
  const isWeighed = state.wantsAdvice && !retry && !shown.no_advice;
  const [best] = Object.values(state.worths).sort(bestFirst);
  /** @type {import("./chooser.js").Choice[]} */
  const choices = entry.asked.map((option) => {
    const worth = isWeighed ? state.worths[option.move] : undefined;
    const opinion = worth ? [worthView(worth), h("small", {}, leadText(worth))] : [h("small", {}, "…")];
    const props = {
      class: [worth && worth === best && "best", option.label.length > LONGEST_SHORT_LABEL && "long"],
      title: option.words,
      "data-move": option.move,
      ...pointing(option),
    };
    return {
      face: [...face(option), isWeighed && h("span.opinion", {}, opinion)],
      choose: () => play([option.move]),
      props,
    };
  });
  const other = otherGroupAt(cell);
  if (other) choices.unshift({ face: h("b", {}, other), choose: () => chooseGroup(other), props: { class: "long" } });
  const rowOf = (/** @type {string} */ id) => shown.scene.cells.find((each) => each.id === id)?.y ?? 0;
  const prefersAbove = rowOf(entry.asked[0].marks[0]?.cells[0] ?? cell) > rowOf(cell);
  return chooserView({
    cell,
    words: shown.offer.question ?? "Which move?",
    choices,
    cancel: cancelEntry,
    prefersAbove,
  });
}
