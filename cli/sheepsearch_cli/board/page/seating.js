// The dialogs that start a game: against the engine, at a real table, or from the position on the board.

/** @import { Kind, Shown } from "./messages.js" */
/** @import { Parts } from "./view.js" */
import { closeDialog, openDialog } from "./dialog.js";
import { selectField } from "./fields.js";
import { rulesField, rulesOf } from "./files.js";
import { send, wantAdvice } from "./socket.js";
import { state } from "./state.js";
import { h } from "./view.js";
import { capitalised } from "./words.js";

const PLAYERS = ["A", "B", "C", "D"];
const HUMAN = "human";
const USUAL_LEVEL = "medium";

/** @param {string[]} values @returns {[string, string][]} */
function asOptions(values) {
  return values.map((value) => [value, capitalised(value)]);
}

/** @param {string} person */
function usualSeats(person) {
  return PLAYERS.map((player) => (player === person ? HUMAN : USUAL_LEVEL));
}

/** @param {string[]} seats @param {number} count */
function seatFields(seats, count) {
  const options = asOptions([HUMAN, ...(state.catalogue?.levels ?? [])]);
  return PLAYERS.slice(0, count).map((player, index) =>
    selectField(`Player ${player}`, options, seats[index], (seat) => {
      seats[index] = seat;
    }),
  );
}

/** @param {string} hint @param {Parts} fields @param {Parts} extra @param {(form: HTMLFormElement) => void} start */
function formView(hint, fields, extra, start) {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  function onsubmit(event) {
    event.preventDefault();
    start(event.target);
  }
  const submit = h("button.primary", { autofocus: true }, "Start");
  return h("form", { onsubmit }, h("p.faint", {}, hint), h("div.fields", {}, fields), h("div", {}, extra), submit);
}

/** @param {Kind} kind @param {boolean} isRealTable */
export function askNewGame(kind, isRealTable) {
  const seats = usualSeats("A");
  let [table] = Object.keys(kind.tables);
  let me = "A";
  /** @param {HTMLFormElement} form */
  async function start(form) {
    const rules = await rulesOf(form);
    const people = isRealTable ? { me } : { seats: seats.slice(0, kind.tables[table]) };
    if (rules) send("start", { game: kind.name, table, ...people, ...rules });
  }
  openDialog(isRealTable ? `Follow a table of ${kind.title}` : `Play ${kind.title}`, () => {
    const count = kind.tables[table];
    const tableField = selectField("Players", asOptions(Object.keys(kind.tables)), table, (value) => {
      table = value;
      me = PLAYERS.indexOf(me) < kind.tables[table] ? me : "A";
    });
    const meField = selectField("You are", asOptions(PLAYERS.slice(0, count)), me, (value) => {
      me = value;
    });
    const hint = isRealTable
      ? "You enter every player's moves, and what chance does. To join a game that is under way, set up its position."
      : "Each player is a person or one of the engine's levels. A starts.";
    const people = isRealTable ? [kind.has_secrets && meField] : seatFields(seats, count);
    return formView(hint, [tableField, ...people], kind.takes_rules && rulesField(), start);
  });
}

/** @param {Shown} shown */
export function askSeats({ scene, turn, viewer, node, game_end }) {
  const count = scene.holdings.length;
  const seats = usualSeats(viewer ?? PLAYERS.find((player) => player === turn) ?? "A");
  function start() {
    wantAdvice(false);
    send("seat", { seats: seats.slice(0, count) });
    closeDialog();
  }
  const hint = node === game_end ? "The game goes on from here." : "A new game starts here, and this one is kept.";
  openDialog("Play from here", () => formView(hint, seatFields(seats, count), null, start));
}
