// The pictures on buttons. They are drawn here because fonts differ in which symbols they have.

import { button, h } from "./view.js";

const OUTLINES = {
  start: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-8 7 8 7",
  forward: "M9 5l8 7-8 7",
  end: "M18 5v14M6 5l8 7-8 7",
  close: "M6 6l12 12M18 6L6 18",
  watch: "M8 5l11 7-11 7z",
  zoom: "M16 10a6 6 0 1 1-12 0 6 6 0 1 1 12 0M15 15l5 5M8 10h4M10 8v4",
  theme: "M20 14A8 8 0 1 1 10 4a6.5 6.5 0 0 0 10 10z",
  keys: "M3 7h18v11H3zM7 11h.1M12 11h.1M17 11h.1M8 14.5h8",
  erase: "M9 19l-5-5 10-10 7 7-8 8zM8 10l7 7M9 19h11",
  pen: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  bin: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
};

/** @param {keyof typeof OUTLINES} name */
export function icon(name) {
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: OUTLINES[name] }));
}

/**
 * @param {keyof typeof OUTLINES} name
 * @param {string} label
 * @param {(event: MouseEvent) => void} onclick
 * @param {import("./view.js").Props} props
 */
export function iconButton(name, label, onclick, props = {}) {
  return button(icon(name), onclick, { class: "square", "aria-label": label, title: label, ...props });
}
