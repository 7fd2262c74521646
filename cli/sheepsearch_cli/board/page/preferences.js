// What the browser remembers of the user's wishes: light or dark, and the engine's switches.

import { wantAdvice } from "./socket.js";
import { openGame, state } from "./state.js";
import { storage } from "./storage.js";
import { redraw } from "./view.js";

const OFF = "off";

function systemTheme() {
  return matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
}

export function restorePreferences() {
  document.documentElement.style.colorScheme = storage.getItem("theme") ?? "";
  state.wantsAdvice = prefersAdvice();
  state.wantsOverlay = storage.getItem("overlay") !== OFF;
}

export function prefersAdvice() {
  return storage.getItem("engine") !== OFF;
}

/** The page follows the system again once the user chooses what the system has. */
export function switchTheme() {
  const { style } = document.documentElement;
  const wanted = (style.colorScheme || systemTheme()) === "dark" ? "light" : "dark";
  style.colorScheme = wanted === systemTheme() ? "" : wanted;
  storage.setItem("theme", style.colorScheme);
}

/** A game that is played always starts without advice, so a hint in it is not remembered. */
export function switchEngine() {
  wantAdvice(!state.wantsAdvice);
  if (!openGame()?.shown.seats) storage.setItem("engine", state.wantsAdvice ? "" : OFF);
}

export function switchOverlay() {
  state.wantsOverlay = !state.wantsOverlay;
  storage.setItem("overlay", state.wantsOverlay ? "" : OFF);
  redraw();
}
