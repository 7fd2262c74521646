// The screen on which a position is set up.

/** @import { Editor, Point, Tool } from "./messages.js" */
import { holdingsView } from "./badges.js";
import { boardView, pointedCell, zoomButton } from "./board.js";
import { chooserView } from "./chooser.js";
import { controlsView } from "./fields.js";
import { fileButton } from "./files.js";
import { centresOf, layoutOf, middleOf, outline, UNIT } from "./geometry.js";
import { icon } from "./icons.js";
import { framesView } from "./marks.js";
import { pieceIcon, pieceView } from "./pieces.js";
import { send } from "./socket.js";
import { state } from "./state.js";
import { button, h, redraw } from "./view.js";

const ICON_SPAN = 3 * UNIT;

let chosenTool = "";
/** The cell about which the tool's question is being asked. @type {string | null} */
let asking = null;

/** @param {string} id */
export function chooseTool(id) {
  chosenTool = id;
  cancelStamp();
}

export function cancelStamp() {
  asking = null;
  redraw();
}

/** @param {Editor} editor */
function toolOf({ tools }) {
  return tools.find((tool) => tool.id === chosenTool) ?? tools[0];
}

/** @param {Tool} tool @param {Point} origin @returns {Point[]} */
function footprintAt({ footprint = [] }, [x, y]) {
  return footprint.map(([right, down]) => [x + UNIT * right, y + UNIT * down]);
}

/** A footprint has a dot on the cell that is to be clicked. @param {Editor} editor @param {Tool} tool */
function toolIcon({ scene }, tool) {
  if (tool.icon) return pieceIcon({ ...tool.icon, says: "" });
  if (!tool.footprint) return icon("erase");
  const centres = footprintAt(tool, [0, 0]);
  const [x, y] = middleOf(centres);
  return h(
    "svg.piece-icon.footprint",
    { viewBox: `${x - ICON_SPAN / 2} ${y - ICON_SPAN / 2} ${ICON_SPAN} ${ICON_SPAN}`, "aria-hidden": true },
    centres.map((centre) => h("polygon", { points: outline(scene.grid, centre) })),
    h("circle", { r: 20 }),
  );
}

/** What a click would put down. @param {Editor} editor */
function ghostView(editor) {
  const tool = toolOf(editor);
  const [centre] = centresOf(layoutOf(editor.scene), [asking ?? pointedCell() ?? ""]);
  if (!centre) return null;
  const centres = tool.footprint ? footprintAt(tool, centre) : [centre];
  return h(
    "g.ghost",
    {},
    centres.map((each) => h("polygon", { points: outline(editor.scene.grid, each, 0.94) })),
    tool.icon && pieceView(tool.icon, centre, 0.6),
  );
}

/** @param {Editor} editor */
export function stampQuestionView(editor) {
  const tool = toolOf(editor);
  const cell = asking;
  if (!(cell && tool.choices)) return null;
  const choices = tool.choices.map((choice) => ({
    face: h("b", {}, choice),
    choose() {
      send("stamp", { tool: tool.id, cell, choice });
      cancelStamp();
    },
  }));
  return chooserView({ cell, words: tool.question ?? "", choices, cancel: cancelStamp });
}

/** @param {Editor} editor */
function stageView(editor) {
  const { scene } = editor;
  const tool = toolOf(editor);
  /** @param {string} cell */
  const stamp = (cell, goesOn = false) => send("stamp", { tool: tool.id, cell, goes_on: goesOn });
  /** @param {string} cell */
  function pick(cell) {
    if (tool.choices) asking = cell;
    else stamp(cell);
    redraw();
  }
  const wrong = framesView(layoutOf(scene), state.check?.problem?.cells ?? [], "wrong");
  const use = {
    pick,
    paint: tool.paints ? stamp : undefined,
    isLit: () => false,
    repeats: !tool.choices && !tool.footprint,
  };
  return h(
    "div.stage",
    {},
    holdingsView(scene.holdings),
    boardView(scene, { ...use, under: null, over: [wrong, ghostView(editor)] }),
    h("p.caption", {}, h("span.note", {}, scene.note)),
  );
}

/** @param {Editor} editor */
function toolsView(editor) {
  const tools = editor.tools.map((tool) =>
    button([toolIcon(editor, tool), h("span", {}, tool.label)], () => chooseTool(tool.id), {
      "aria-pressed": tool === toolOf(editor),
    }),
  );
  return h(
    "section.card",
    { "aria-label": "Tools" },
    h("div.tools", {}, tools),
    h("p.faint", {}, editor.hint),
    h(
      "div.buttons",
      {},
      zoomButton(editor.scene),
      button("Undo", () => send("undo"), { disabled: !editor.can_undo, "data-repeats": true }),
      Object.entries(editor.actions).map(([action, label]) =>
        button(label, () => send("act", { action }), { "data-repeats": true }),
      ),
    ),
  );
}

/** @param {Editor} editor */
function verdictView({ corrects }) {
  const { check } = state;
  const words = check ? (check.problem?.text ?? `The position is possible. ${check.standing}`) : "Checking…";
  return h(
    "section.card.verdict",
    { "aria-label": "Check" },
    h("p", { class: check?.problem && "problem", role: "status" }, words),
    button("Cancel", () => send("cancel")),
    button(corrects ? "Correct the game" : "Analyse", () => send("finish"), { class: "primary" }),
  );
}

/** @param {Editor} editor */
function rulesView({ has_rules }) {
  return h(
    "section.card",
    { "aria-label": "Rules" },
    h("p.faint", {}, has_rules ? "Your rules file is in use." : "The house rulings are in use."),
    h(
      "div.buttons",
      {},
      fileButton("Open a rules file", (data) => send("rules", { data })),
      has_rules && button("Use the house rulings", () => send("rules", { data: null })),
    ),
  );
}

/** @param {Editor} editor */
export function editorView(editor) {
  const players = editor.scene.holdings.map((holding) => holding.player);
  const controls = controlsView(editor.controls, state.check?.problem ?? null, players);
  return h(
    "main.workspace.editor",
    { key: "editor", "data-at": editor.at, "aria-busy": state.check?.at !== editor.at },
    stageView(editor),
    h("div.side", {}, toolsView(editor), verdictView(editor), controls, editor.takes_rules && rulesView(editor)),
  );
}
