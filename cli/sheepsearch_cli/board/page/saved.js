// The saved games on the first screen.

/** @import { Entry, Home, Scene } from "./messages.js" */
/** @import { View } from "./view.js" */
import { addressOf } from "./address.js";
import { coverView } from "./board.js";
import { closeDialog, openDialog } from "./dialog.js";
import { iconButton } from "./icons.js";
import { notify } from "./notices.js";
import { send } from "./socket.js";
import { state } from "./state.js";
import { button, h } from "./view.js";

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const LONGEST_LABEL = 80;

/** @type {WeakMap<Scene, View>} */
const pictures = new WeakMap();

/** @param {Scene | undefined} scene */
function pictureView(scene) {
  if (scene && !pictures.has(scene)) pictures.set(scene, coverView(scene));
  return h("div.picture", {}, scene && pictures.get(scene));
}

/** @param {Entry} entry */
function forget({ name, label, title }) {
  send("forget", { name });
  notify({ words: `Deleted ${label || title}.`, undo: () => send("restore", { name }) });
}

/** @param {Entry} entry */
function askName({ name, label, title }) {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  function onsubmit(event) {
    event.preventDefault();
    send("rename", { name, label: new FormData(event.target).get("label") });
    closeDialog();
  }
  /** @param {HTMLInputElement} input */
  function after(input) {
    input.defaultValue = label;
  }
  const props = { type: "text", name: "label", maxlength: LONGEST_LABEL, placeholder: title, autofocus: true, after };
  const field = h("label.field", {}, h("span", {}, "Name"), h("input", props));
  openDialog("Name this game", () => h("form", { onsubmit }, field, h("button.primary", {}, "Save")));
}

/** @param {Entry} entry */
function wordsView({ title, label, summary, changed }) {
  const details = [label && title, DATES.format(1000 * changed)].filter(Boolean).join(", ");
  return h("div.words", {}, h("b", {}, label || title), h("span", {}, summary), h("small", {}, details));
}

/** @param {Entry} entry */
function entryView(entry) {
  return h(
    "li",
    { key: entry.name },
    h("a", { href: addressOf("game", entry.name) }, pictureView(state.pictures[entry.name]), wordsView(entry)),
    iconButton("pen", "Rename", () => askName(entry)),
    iconButton("bin", "Delete", () => forget(entry)),
  );
}

/** @param {Home} home */
function deletedView({ deleted, kept_days }) {
  const rows = deleted.map((entry) =>
    h(
      "li",
      { key: entry.name },
      wordsView(entry),
      button("Bring back", () => send("restore", { name: entry.name })),
    ),
  );
  const summary = h("summary", {}, `Deleted games, which are kept for ${kept_days} days`);
  return rows.length > 0 && h("details", {}, summary, h("ul.deleted", {}, rows));
}

/** @param {Home} home */
export function savedView(home) {
  return h(
    "section.card",
    { "aria-label": "Your games" },
    h("h2", {}, "Your games"),
    h("ul.saved", {}, home.saved.map(entryView)),
    deletedView(home),
    home.has_more && button("Show older games", () => send("more")),
    h("p.faint", {}, `Every game is saved as you go, in ${home.folder}.`),
  );
}
