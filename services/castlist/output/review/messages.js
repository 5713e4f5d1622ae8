// Telling the editor what happened. News fades, and an alarm stays until it is dismissed.

import { byId, fill, html } from "./dom.js";

const NEWS_MILLISECONDS = 6000;
let fading;

export function tell(text, { isLasting = false } = {}) {
  fill(byId("news"), text);
  clearTimeout(fading);
  if (!isLasting) fading = setTimeout(() => fill(byId("news")), NEWS_MILLISECONDS);
}

export function warn(text) {
  tell(null);
  fill(
    byId("alarm"),
    html("span", {}, text),
    html("button", { onclick: dismiss }, "Dismiss ", html("kbd", {}, "Esc")),
  );
}

/** Says whether there was an alarm. */
export function dismiss() {
  const wasShown = byId("alarm").hasChildNodes();
  fill(byId("alarm"));
  return wasShown;
}
