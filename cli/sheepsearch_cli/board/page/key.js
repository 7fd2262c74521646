// The secret that lets this browser in. It comes in the printed address, and is kept for later visits.

import { storage } from "./storage.js";

/** @returns {Promise<string | null>} null if the server knows none of ours. It fails if the server is away. */
export async function acceptedKey() {
  const given = new URLSearchParams(location.search).get("key");
  // Any site can link here with a false key, so one is kept only once the server has taken it.
  for (const key of new Set([given, storage.getItem("key") ?? "none"])) {
    if (!key) continue;
    const answer = await fetch(`key?${new URLSearchParams({ key })}`, { cache: "no-store" });
    if (!(await answer.json())) continue;
    storage.setItem("key", key);
    if (given && storage.getItem("key") === key) history.replaceState(null, "", `/${location.hash}`);
    return key;
  }
  return null;
}
