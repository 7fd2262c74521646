// The board as a picture that can be clicked, dragged over, and walked by the arrow keys.

/** @import { Cell, Scene } from "./messages.js" */
/** @import { Parts } from "./view.js" */
import { cellBeside, layoutOf, outline, UNIT, viewBox } from "./geometry.js";
import { iconButton } from "./icons.js";
import { framesView } from "./marks.js";
import { pieceLayers } from "./pieces.js";
import { startStroke } from "./stroke.js";
import { h, redraw, remembering } from "./view.js";

const WIDE_BOARD = 11 * UNIT; // from this width on, a phone needs a way to zoom in
const HOLD_MILLISECONDS = 600;
const EDGE_NAME_GAP = 0.76 * UNIT;
const HEX_NAME_RISE = 0.37 * UNIT;

/**
 * @typedef {object} Use what a screen does with the board
 * @property {Parts} under marks beneath the standing pieces
 * @property {Parts} over
 * @property {(id: string) => void} pick
 * @property {(id: string) => boolean} isLit
 * @property {boolean} [repeats] whether a second click on a cell means more than the first
 * @property {(id: string, goesOn: boolean) => void} [paint] while this is given, the pointer drags and does not click
 */

/** The cell under the pointer or the keyboard's cursor. @type {string | null} */
let pointed = null;
/** @type {string | null} */
let cursor = null;
let hasFocus = false;
let isZoomed = false;
/** The drag that is under way. @type {ReturnType<typeof startStroke> | null} */
let stroke = null;
/** The board keeps its place for a moment after a stroke, for the next may follow. @type {string | null} */
let heldBox = null;
let holdTimer = 0;

export function pointedCell() {
  return pointed;
}

/** @param {string} id */
export function cellElement(id) {
  return document.querySelector(`.board [data-cell="${CSS.escape(id)}"]`);
}

export function focusBoard() {
  /** @type {SVGElement | null} */ (document.querySelector(".board"))?.focus();
}

/** @param {string | null} id */
function point(id) {
  if (id !== pointed) redraw();
  pointed = id;
}

/** A finger's events all go to where it came down, so the cell is looked up by place. @param {MouseEvent} event */
function cellAt({ clientX, clientY }) {
  return document.elementFromPoint(clientX, clientY)?.getAttribute("data-cell") ?? null;
}

/** @param {Scene} scene */
function layersOf(scene) {
  const cells = scene.cells.map((cell) =>
    h("polygon.cell", {
      class: cell.ground,
      points: outline(scene.grid, [UNIT * cell.x, UNIT * cell.y]),
      "data-cell": cell.id,
      "data-player": cell.player,
    }),
  );
  const occupied = new Set(scene.pieces.map((piece) => piece.cell));
  const named = scene.cells.filter((cell) => cell.name && !occupied.has(cell.id));
  const names = [
    ...named.map((cell) => h("text", { x: UNIT * cell.x, y: UNIT * cell.y - HEX_NAME_RISE }, cell.name)),
    ...scene.columns.map((name, column) => h("text", { x: UNIT * column, y: -EDGE_NAME_GAP }, name)),
    ...scene.rows.map((name, row) => h("text", { x: -EDGE_NAME_GAP, y: UNIT * row }, name)),
  ];
  const isWide = layoutOf(scene).box.width > WIDE_BOARD;
  return { ground: h("g", {}, cells), names: h("g.names", { class: isWide && "wide" }, names), ...pieceLayers(scene) };
}

const keptLayers = remembering(layersOf);

/**
 * A picture only.
 * @param {Scene} scene
 */
export function coverView(scene) {
  const { ground, flat, standing } = layersOf(scene);
  const props = { viewBox: viewBox(layoutOf(scene)), class: scene.grid, "aria-hidden": true };
  return h("svg.cover", props, ground, flat, standing);
}

/** @param {Scene} scene @param {Cell} cell @param {Use} use */
function describe(scene, cell, use) {
  const pieces = scene.pieces.filter((piece) => piece.cell === cell.id).map((piece) => piece.says);
  const name = cell.ground === "blank" ? "An empty place" : (cell.name ?? cell.id);
  return [name, ...pieces, use.isLit(cell.id) && "can be chosen"].filter(Boolean).join(", ");
}

/** @param {Scene} scene @param {Use} use */
function pointerHandlers(scene, { pick, paint }) {
  /** @param {PointerEvent} event */
  function drag(event) {
    point(event.pointerType === "touch" ? null : cellAt(event));
    stroke?.moveTo(event);
  }
  function lift() {
    if (!stroke) return;
    stroke = null;
    holdTimer = setTimeout(() => {
      heldBox = null;
      redraw();
    }, HOLD_MILLISECONDS);
  }
  return {
    // A click leaves the focus where it is, so the arrow keys still step through the game.
    onmousedown: (/** @type {Event} */ event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    },
    onclick: (/** @type {MouseEvent} */ event) => {
      const id = /** @type {Element} */ (event.target).getAttribute("data-cell");
      if (id && !paint) pick(id);
    },
    onpointerdown: (/** @type {PointerEvent & {currentTarget: SVGSVGElement}} */ event) => {
      if (paint && event.button === 0) {
        clearTimeout(holdTimer);
        heldBox = event.currentTarget.getAttribute("viewBox");
        stroke = startStroke(scene, event.currentTarget, paint);
      }
      drag(event);
    },
    onpointermove: drag,
    onpointerup: lift,
    onpointercancel: lift,
    onpointerleave: () => {
      lift();
      point(null);
    },
  };
}

/** @param {Scene} scene @param {Cell | undefined} current @param {Use} use */
function keyHandlers(scene, current, use) {
  /** @param {boolean} isFocused */
  function focus(isFocused) {
    hasFocus = isFocused;
    point(isFocused ? (current?.id ?? null) : null);
    redraw();
  }
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const here = scene.cells.find((cell) => cell.id === cursor) ?? current;
    if (!here || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") {
      cursor = here.id;
      use.pick(cursor);
    } else if (event.key.startsWith("Arrow")) {
      cursor = cellBeside(scene.cells, here, event.key).id;
    } else if (event.key === "n") {
      const index = scene.cells.indexOf(here) + 1;
      const onward = [...scene.cells.slice(index), ...scene.cells.slice(0, index)];
      cursor = (onward.find((cell) => use.isLit(cell.id)) ?? here).id;
    } else {
      return;
    }
    event.preventDefault();
    point(cursor);
    cellElement(cursor)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  return { onkeydown, onfocus: () => focus(true), onblur: () => focus(false) };
}

/** @param {Scene} scene @param {Use} use */
export function boardView(scene, use) {
  const layout = layoutOf(scene);
  const { ground, flat, names, standing } = keptLayers(scene);
  const current =
    scene.cells.find((cell) => cell.id === cursor) ??
    scene.cells.find((cell) => use.isLit(cell.id)) ??
    scene.cells[Math.floor(scene.cells.length / 2)];
  const props = {
    class: [scene.grid, use.paint && "paints", pointed && use.isLit(pointed) && "inviting"],
    viewBox: (use.paint && heldBox) || viewBox(layout),
    "data-repeats": use.repeats,
    tabindex: 0,
    role: "application",
    "aria-label": "The board. The arrow keys move over it, N goes to the next lit cell, and Enter clicks.",
    ...pointerHandlers(scene, use),
    ...keyHandlers(scene, current, use),
  };
  const isWalked = hasFocus && current;
  const cursorView = isWalked && framesView(layout, [current.id], "cursor");
  const layers = [flat, h("g", {}, use.under), names, standing, h("g", {}, use.over), cursorView];
  return h(
    "div.board-frame",
    { class: isZoomed && layout.box.width > WIDE_BOARD && "zoomed" },
    h("svg.board", props, ground, h("g.layers", {}, layers)),
    h("p.unseen", { "aria-live": "polite" }, isWalked && describe(scene, current, use)),
  );
}

/** @param {Scene} scene */
export function zoomButton(scene) {
  function toggle() {
    isZoomed = !isZoomed;
    redraw();
  }
  const props = { class: ["square", "zoom"], "aria-pressed": isZoomed };
  return layoutOf(scene).box.width > WIDE_BOARD && iconButton("zoom", "Zoom in on the board", toggle, props);
}
