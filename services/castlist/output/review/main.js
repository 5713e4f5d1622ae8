// The review page, assembled.

import { connectBrowser } from "./browser.js";
import { connectCast } from "./cast.js";
import { commandsFor } from "./commands.js";
import { connectControls } from "./controls.js";
import { Desk } from "./desk.js";
import { byId, fill } from "./dom.js";
import { enter } from "./door.js";
import { Editor } from "./editor.js";
import { exportResult } from "./exports.js";
import { connectInspector } from "./inspector.js";
import { List } from "./list.js";
import { warn } from "./messages.js";
import { connectOverlay } from "./overlay.js";
import { Player } from "./player.js";
import { Sync } from "./sync.js";

// An address that differs only in its token does not load the page again by itself.
addEventListener("hashchange", () => location.reload());
addEventListener("error", ({ message }) => warn(`The page failed, so load it again. ${message}`));

const gateway = await enter();
const { series, episode } = gateway.ids;
document.title = `${series ? `${series}: ` : ""}${episode} · castlist`;
fill(byId("series"), series ?? "Review");
fill(byId("episode"), episode);
byId("desk").hidden = false;

const desk = new Desk();
const sync = new Sync(desk, gateway);
const list = new List(desk, gateway);
const player = new Player(desk, gateway);
const editor = new Editor(desk, sync, list, gateway);
connectBrowser(desk, list);
connectOverlay(desk, player, list);
connectCast(desk, player, gateway);
connectInspector(desk, player, gateway, editor);

desk.on("visit", () => {
  const boxes = desk.current?.tracks[0]?.boxes;
  const time = desk.current?.turn?.start ?? boxes?.[Math.floor((boxes.length - 1) / 2)][0];
  if (time === undefined) return;
  player.pause();
  player.seek(time);
});
addEventListener("beforeunload", (event) => desk.saving.size && event.preventDefault());

await sync.start();
connectControls(
  desk,
  commandsFor({ desk, list, player, editor, exportResult: () => exportResult(desk, sync, gateway) }),
);
list.focus();
