// The connection to the server. It is made again whenever it is lost.

/** @import { Message } from "./messages.js" */
import { acceptedKey } from "./key.js";
import { dismissStale } from "./notices.js";
import { openGame, state } from "./state.js";
import { redraw } from "./view.js";

const RETRY_MILLISECONDS = 1000;
const TOO_MANY_TABS = 1013;
const LOST = "The server has gone away. Your work is saved, and this page goes on when sheepsearch board runs again.";
const LOCKED = "This browser does not have the board's key. Open the whole address that sheepsearch board printed.";
/** The page sends these by itself, so they do not show that the user has read a notice. */
const UNASKED = new Set(["watch", "weigh", "preview"]);

/** @type {WebSocket | null} */
let socket = null;

/**
 * A socket is opened only once the server has answered. Firefox waits longer and longer after each one that fails.
 * @param {(message: Message) => void} receive
 */
export async function connect(receive) {
  /** @param {string} why */
  function tryLater(why) {
    state.offline = why;
    redraw();
    setTimeout(connect, RETRY_MILLISECONDS, receive);
  }
  const key = await acceptedKey().catch(() => undefined);
  if (!key) return tryLater(key === null ? LOCKED : LOST);
  socket = new WebSocket(`ws://${location.host}/socket?key=${key}`);
  socket.onmessage = (event) => {
    receive(JSON.parse(event.data));
    redraw();
  };
  socket.onclose = (event) => tryLater(event.code === TOO_MANY_TABS ? event.reason : LOST);
}

/**
 * @param {string} command the name of a class in `sheepsearch/board/commands.py`, in lower case
 * @param {object} fields
 */
export function send(command, fields = {}) {
  if (socket?.readyState !== WebSocket.OPEN) return;
  if (!UNASKED.has(command)) dismissStale();
  socket.send(JSON.stringify({ do: command, ...fields }));
}

/**
 * A command about the position on the screen. The server refuses it if the game has moved on.
 * @param {string} command
 * @param {object} fields
 */
export function sendHere(command, fields = {}) {
  send(command, { node: openGame()?.shown.node, ...fields });
}

/** @param {number | string} to a move's number, or a direction */
export function go(to) {
  send("go", { to });
}

/** The server analyses only while this says that somebody is watching. */
export function reportWatching() {
  send("watch", { is_visible: !document.hidden, wants_advice: state.wantsAdvice });
}

/** @param {boolean} isWanted */
export function wantAdvice(isWanted) {
  state.wantsAdvice = isWanted;
  reportWatching();
  redraw();
}
