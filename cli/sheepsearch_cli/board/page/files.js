// Files to and from the server. They travel as bytes, since the server knows best how to read their text.

import { refuse } from "./notices.js";
import { state } from "./state.js";
import { h } from "./view.js";

const KEEP_MILLISECONDS = 10_000; // for the browser to start a download

/**
 * @param {Blob} file
 * @returns {Promise<string | null>} its bytes in Base64, or null once the user has been told why not
 */
export async function encodeFile(file) {
  const name = file instanceof File ? file.name : "That text";
  const limit = state.catalogue?.max_bytes ?? 0;
  if (file.size > limit) {
    refuse(`${name} is longer than the limit of ${limit.toLocaleString("en")} bytes.`);
    return null;
  }
  try {
    return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
  } catch {
    refuse(`${name} could not be read. If it has changed, choose it again.`);
    return null;
  }
}

/** @param {string} text */
export function encodeText(text) {
  return encodeFile(new Blob([text]));
}

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<{rules?: string} | null>} the field for a command, or null if the form's rules file was refused
 */
export async function rulesOf(form) {
  const file = new FormData(form).get("rules");
  if (!(file instanceof File && file.name)) return {};
  const rules = await encodeFile(file);
  return rules === null ? null : { rules };
}

export function rulesField() {
  return h(
    "label.field",
    {},
    h("span", {}, "Rules file, if you have one"),
    h("input", { type: "file", name: "rules" }),
  );
}

/**
 * @param {string} label
 * @param {(data: string, input: HTMLInputElement) => void} take
 */
export function fileButton(label, take) {
  /** @param {{target: HTMLInputElement}} event */
  async function onchange({ target }) {
    const data = target.files?.length ? await encodeFile(target.files[0]) : null;
    target.value = ""; // so that the same file can be chosen again
    if (data !== null) take(data, target);
  }
  return h("label.button", {}, label, h("input.unseen", { type: "file", onchange }));
}

/** @param {string} name @param {BlobPart} content */
export function saveFile(name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(URL.revokeObjectURL, KEEP_MILLISECONDS, link.href);
}
