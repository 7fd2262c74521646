// Taking a game away: as a record, a picture, a link or a position line.

/** @import { Download, ProofFile, Shown } from "./messages.js" */
import { addressOf } from "./address.js";
import { openDialog } from "./dialog.js";
import { saveFile } from "./files.js";
import { notify } from "./notices.js";
import { send } from "./socket.js";
import { openGame, shownAdvice } from "./state.js";
import { button, h } from "./view.js";

let link = "";

/** @param {Download["kind"]} kind */
function ask(kind) {
  send("download", { kind, marked: shownAdvice()?.lines[0].turn ?? [] });
}

/** @param {Download} download */
export function takeDownload({ kind, text }) {
  if (kind === "link") link = `${location.origin}/${addressOf("open", text)}`;
  else saveFile(`${openGame()?.shown.game}.${kind === "svg" ? "svg" : "txt"}`, text);
}

/** @param {ProofFile} file */
export function takeProofFile({ data }) {
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  saveFile(`${openGame()?.shown.game}.proof`, bytes);
}

/** @param {string} label @param {string} value */
function copyField(label, value) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(value);
      notify({ words: `The ${label.toLowerCase()} is copied.` });
    } catch {
      notify({ words: "The browser does not let the page copy. Select the text, and copy it yourself." });
    }
  }
  const onfocus = (/** @type {{target: HTMLInputElement}} */ { target }) => target.select();
  return h(
    "div.copying",
    {},
    h("label.field", {}, h("span", {}, label), h("input", { type: "text", readonly: true, value, onfocus })),
    button("Copy", copy, { disabled: !value, "aria-label": `Copy the ${label.toLowerCase()}` }),
  );
}

/** @param {Shown} shown */
export function askSharing({ position, node, game_end, viewer }) {
  link = "";
  ask("link");
  openDialog("Share", () => [
    h(
      "div.buttons",
      {},
      button("Download the record", () => ask("line"), { class: "primary" }),
      node !== game_end && button("Download it up to here", () => ask("record")),
      button("Download a picture", () => ask("svg")),
    ),
    copyField("Link", link),
    copyField("Position line", position),
    h(
      "p.faint",
      {},
      "Every command reads the record and the position line. The link does not let anyone into your games. Another board can open it.",
      viewer && ` All of these hold only what ${viewer} has seen.`,
    ),
  ]);
}
