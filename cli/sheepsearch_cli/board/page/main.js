// Where the page starts. It knows no game's rules: it draws what the server sends, and sends back what the user does.

import { HOME } from "./address.js";
import { guardClicks, noteDrawing } from "./clicks.js";
import { dialogView, isDialogOpen } from "./dialog.js";
import { editorView, stampQuestionView } from "./editor.js";
import { gameActions, gameView } from "./game.js";
import { homeView } from "./home.js";
import { iconButton } from "./icons.js";
import { handleKey, showKeys } from "./keys.js";
import { bannerView, noticeView } from "./notices.js";
import { questionView } from "./offer.js";
import { restorePreferences, switchTheme } from "./preferences.js";
import { followAddress, receive, titleOf } from "./receiving.js";
import { connect, reportWatching } from "./socket.js";
import { state } from "./state.js";
import { h, mount, redraw } from "./view.js";

function headerView() {
  const { screen } = state;
  return h(
    "header",
    {},
    h(
      "a.brand",
      { href: HOME, title: "All games" },
      h("img", { src: "icon.svg", alt: "" }),
      h("span", {}, "sheepsearch"),
    ),
    h("h1", {}, titleOf(screen)),
    h("div.actions", {}, screen?.kind === "game" && gameActions(screen.data)),
    h(
      "div.settings",
      {},
      iconButton("keys", "Keys", showKeys),
      iconButton("theme", "Switch between light and dark", switchTheme),
    ),
  );
}

function screenViews() {
  const { screen } = state;
  switch (screen?.kind) {
    case "home":
      return [homeView(screen.data)];
    case "editor":
      return [editorView(screen.data), stampQuestionView(screen.data)];
    case "game":
      return [gameView(screen.data), questionView(screen.data)];
    default:
      return [h("main.home", {}, h("p.faint", {}, state.offline ?? "Opening…"))];
  }
}

function pageViews() {
  noteDrawing();
  return [
    h("div.screen", { inert: Boolean(state.offline) }, headerView(), screenViews()),
    h("div.floating", {}, bannerView(), !isDialogOpen() && noticeView()),
    h("div", {}, !state.offline && dialogView()),
  ];
}

restorePreferences();
mount(/** @type {Element} */ (document.getElementById("page")), pageViews);
guardClicks();
connect(receive);
addEventListener("hashchange", followAddress);
addEventListener("resize", redraw);
addEventListener("keydown", handleKey);
document.addEventListener("visibilitychange", reportWatching);
