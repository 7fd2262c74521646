// The list of moves with its variations, and the buttons that step through it.

/** @import { Game, Row, Shown, Tree } from "./messages.js" */
import { markView, playerView } from "./badges.js";
import { iconButton } from "./icons.js";
import { reviewButton } from "./review.js";
import { go, send, sendHere } from "./socket.js";
import { state } from "./state.js";
import { button, h, remembering } from "./view.js";

const DEEPEST_INDENT = 5;

/** Only the list scrolls, since on a phone the page must stay at the board. @param {HTMLElement} list */
function showCurrent(list) {
  const current = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current=true]"));
  const top = current?.offsetTop ?? 0;
  const isInSight = top >= list.scrollTop && top + (current?.offsetHeight ?? 0) <= list.scrollTop + list.clientHeight;
  if (!isInSight) list.scrollTop = top - list.clientHeight / 2;
}

/** @param {Row} row @param {number} node @param {Map<number, string | null>} marks */
function turnView(row, node, marks) {
  const isChance = row.player === "chance";
  const steps = row.steps.map(({ ids, text }) => {
    const mark = marks.get(ids[ids.length - 1]);
    const isCurrent = ids.includes(node);
    // The arrow keys reach the other moves, so Tab need not stop at each.
    const props = { "aria-current": isCurrent, tabindex: isCurrent ? 0 : -1 };
    return button([text, mark && markView(mark)], () => go(ids[ids.length - 1]), props);
  });
  const label = !isChance && h("span.number", {}, `${row.number}`, playerView(row.player));
  return h("span.turn", { class: isChance && "chance" }, label, steps);
}

/** The rows, in runs that a variation starts or ends. @param {Row[]} rows */
function paragraphs(rows) {
  /** @type {Row[][]} */
  const runs = [];
  for (const [index, row] of rows.entries()) {
    if (row.opens || row.depth !== rows[index - 1]?.depth) runs.push([]);
    runs[runs.length - 1].push(row);
  }
  return runs;
}

const listView = remembering((/** @type {Tree} */ { rows, findings }, /** @type {number} */ node) => {
  const marks = new Map(findings?.judgements.map((each) => [each.end, each.mark]));
  const runs = paragraphs(rows).map((run) => {
    const { depth, opens } = run[0];
    const props = {
      class: [depth > 0 && "variation", opens && "opens"],
      style: { "--depth": Math.min(depth, DEEPEST_INDENT) },
    };
    return h(
      "div.run",
      props,
      run.map((row) => turnView(row, node, marks)),
    );
  });
  const hint = !rows.length && h("p.faint", {}, "No move yet. To try a variation, go back and make another move.");
  return h("div.move-list", { after: showCurrent }, runs, hint);
});

/** @param {Shown} shown */
export function stepsView({ node, is_end }) {
  // A button that is disabled would lose the focus.
  const [back, on] = [{ "aria-disabled": node === 0 }, { "aria-disabled": is_end }];
  return h(
    "nav.steps",
    { "aria-label": "Step through the game", "data-repeats": true },
    iconButton("start", "To the start", () => go("start"), back),
    iconButton("back", "Back", () => go("back"), back),
    iconButton("forward", "Forward", () => go("forward"), on),
    iconButton("end", "To the end", () => go("end"), on),
  );
}

/** @param {number} node */
function typingView(node) {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  function onsubmit(event) {
    event.preventDefault();
    const input = event.target.querySelector("input");
    if (input?.value.trim()) sendHere("type", { text: input.value });
    input?.select(); // if it is refused, it can be mended or typed over
  }
  /** @param {HTMLInputElement} input */
  function after(input) {
    const wasSent = input.selectionStart === 0 && input.selectionEnd === input.value.length;
    if (input.dataset.node !== String(node) && wasSent) input.value = "";
    input.dataset.node = String(node);
  }
  const label = "Type a move";
  const props = { placeholder: label, "aria-label": label, autocomplete: "off", autocapitalize: "off", after };
  return h("form.typing", { onsubmit }, h("input", { type: "text", ...props }));
}

/** @param {Game} game */
export function variationsView({ shown, retry }) {
  return h(
    "section.card.variations",
    { "aria-label": "Moves" },
    h(
      "div.heading",
      {},
      h("h2", {}, "Moves"),
      h("span.spacer"),
      !retry && reviewButton(),
      shown.is_variation &&
        !retry &&
        button("Promote", () => sendHere("promote"), { title: "Make this line the game" }),
      button("Delete", () => sendHere("delete"), {
        disabled: !shown.can_delete || Boolean(retry),
        title: "Delete this move and all after it",
      }),
      button("Undo", () => send("undo"), { disabled: !shown.can_undo || Boolean(retry), "data-repeats": true }),
    ),
    listView(state.tree, shown.node),
    h(
      "div.heading",
      {},
      typingView(shown.node),
      !retry && button("Engine's move", () => sendHere("ask"), { disabled: !shown.can_ask_engine }),
    ),
  );
}
