// The keyboard's shortcuts, and the dialog that lists them.

import { focusBoard } from "./board.js";
import { isDialogOpen, openDialog } from "./dialog.js";
import { cancelStamp } from "./editor.js";
import { cancelEntry, entry, play } from "./entry.js";
import { dismissStale } from "./notices.js";
import { switchEngine, switchOverlay } from "./preferences.js";
import { stopPreview } from "./preview.js";
import { go, send, sendHere } from "./socket.js";
import { openGame, shownAdvice, state } from "./state.js";
import { h } from "./view.js";

/** @typedef {{key: string, name: string, words: string, act: () => void}} Shortcut */

/** @type {Shortcut[]} */
const IN_A_GAME = [
  { key: "ArrowLeft", name: "←", words: "Go back a move", act: () => go("back") },
  { key: "ArrowRight", name: "→", words: "Go forward a move", act: () => go("forward") },
  { key: "ArrowUp", name: "↑", words: "Go to the previous variation", act: () => go("previous") },
  { key: "ArrowDown", name: "↓", words: "Go to the next variation", act: () => go("next") },
  { key: "Home", name: "Home", words: "Go to the start", act: () => go("start") },
  { key: "End", name: "End", words: "Go to the end of the line", act: () => go("end") },
  { key: "p", name: "P", words: "Promote this variation to be the game", act: () => sendHere("promote") },
  { key: "Delete", name: "Delete", words: "Delete this move and all after it", act: () => sendHere("delete") },
  { key: " ", name: "Space", words: "Make the best move, or leave it to chance", act: playBest },
  { key: "e", name: "E", words: "Turn the engine on or off", act: switchEngine },
  {
    key: "o",
    name: "O",
    words: "Show or hide the owners, route or beliefs",
    act: switchOverlay,
  },
  { key: "t", name: "T", words: "Type a move", act: focusTyping },
];

/** @type {Shortcut[]} */
const ANYWHERE = [
  {
    key: "b",
    name: "B",
    words: "Go on to the board: the arrows move, N finds a lit cell, Enter clicks",
    act: focusBoard,
  },
  { key: "u", name: "U", words: "Undo the last change", act: () => send("undo") },
  { key: "Escape", name: "Esc", words: "Cancel a move, or leave the board", act: cancel },
  { key: "?", name: "?", words: "Show this list", act: showKeys },
];

function playBest() {
  const best = shownAdvice()?.lines[0];
  const game = openGame();
  if (best) play(best.turn);
  else if (game?.shown.turn === "chance" && game.shown.offer.random && !game.retry) sendHere("randomise");
}

function focusTyping() {
  /** @type {HTMLElement | null} */ (document.querySelector(".typing input"))?.focus();
}

function cancel() {
  if (!entry.clicked.length) /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  cancelEntry();
  cancelStamp();
  stopPreview();
  dismissStale();
}

export function showKeys() {
  const rows = [...IN_A_GAME, ...ANYWHERE].map(({ name, words }) => [
    h("dt", {}, h("kbd", {}, name)),
    h("dd", {}, words),
  ]);
  openDialog("Keys", () => h("dl.keys", {}, rows));
}

/** @param {KeyboardEvent} event */
export function handleKey(event) {
  const target = /** @type {Element} */ (event.target);
  const isTaken =
    (event.key !== "Escape" && target.matches("input:not([type=checkbox]), textarea, select")) ||
    (event.key === " " && target.matches("button, input"));
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (isTaken || hasModifier || event.defaultPrevented || isDialogOpen() || state.offline) return;
  const shortcuts = openGame() ? [...IN_A_GAME, ...ANYWHERE] : ANYWHERE;
  const pressed = event.key === "Backspace" ? "Delete" : event.key; // that is what a Mac's delete key sends
  const shortcut = shortcuts.find(({ key }) => key.toLowerCase() === pressed.toLowerCase());
  if (!shortcut) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) shortcut.act();
}
