// A click means what was on the screen when it began.

import { state } from "./state.js";
import { holdDrawing } from "./view.js";

const DOUBLE_MILLISECONDS = 350; // between two taps. A mouse's double click is told by the browser.
const DOUBLE_PIXELS = 24;
const CONTROLS = "button, a, .board";
const REPEATING = "[data-repeats], [data-repeats] *";

/** @type {{screen: unknown, time: number, x: number, y: number, isSecondTap: boolean} | null} */
let press = null;
/** The screen that has been drawn. The state may be a frame ahead of it. @type {unknown} */
let drawnScreen = null;

export function noteDrawing() {
  drawnScreen = state.screen;
}

/** @param {PointerEvent} event */
function begin({ target, timeStamp: time, clientX: x, clientY: y, pointerType, button }) {
  const isNear =
    press && time - press.time < DOUBLE_MILLISECONDS && Math.hypot(x - press.x, y - press.y) < DOUBLE_PIXELS;
  const isSecondTap = Boolean(isNear) && pointerType === "touch" && press?.screen !== state.screen;
  press = { screen: drawnScreen, time, x, y, isSecondTap };
  // New advice must not change what a button does while it is held down.
  holdDrawing(button === 0 && Boolean(/** @type {Element} */ (target).closest("button, a")));
}

/** @param {MouseEvent} event */
function filter(event) {
  const target = /** @type {Element} */ (event.target);
  const isByKeys = event.detail === 0;
  if (isByKeys || !press || !target.closest(CONTROLS) || target.matches(REPEATING)) return;
  const hasMovedOn =
    press.screen !== state.screen && state.screen?.kind !== "editor" && !target.closest("header, dialog");
  if (event.detail > 1 || press.isSecondTap || hasMovedOn) {
    event.preventDefault();
    event.stopPropagation();
  }
}

export function guardClicks() {
  const release = () => holdDrawing(false);
  addEventListener("pointerdown", begin, true);
  addEventListener("click", filter, true);
  addEventListener("click", release);
  // A click follows the lifting of a mouse at once, and that of a finger a little later.
  addEventListener("pointerup", () => setTimeout(release, DOUBLE_MILLISECONDS / 7), true);
  for (const kind of ["pointercancel", "blur", "contextmenu"]) addEventListener(kind, release);
}
