// Getting in: the token, and the episode to review.

import { byId, fill, html } from "./dom.js";
import { Gateway, Refusal } from "./gateway.js";
import { sentence } from "./words.js";

const TOKEN = "castlist-token";

/** Resolves to a gateway that has accepted the token and has a result for the episode. */
export async function enter() {
  // A fragment is never sent to a server. It is moved out of the address, which may then be shared.
  const handed = new URLSearchParams(location.hash.slice(1)).get("token");
  if (handed) sessionStorage.setItem(TOKEN, handed);
  history.replaceState(null, "", location.pathname + location.search);

  const query = new URLSearchParams(location.search);
  byId("door-token").value = sessionStorage.getItem(TOKEN) ?? "";
  byId("door-series").value = query.get("series") ?? "";
  byId("door-episode").value = query.get("episode") ?? "";

  let gateway = byId("door-token").value ? await knock() : null;
  while (!gateway) {
    byId("door").hidden = false;
    byId(byId("door-token").value ? "door-series" : "door-token").focus();
    await submitted();
    gateway = await knock();
  }
  byId("door").remove();
  history.replaceState(null, "", addressOf(gateway));
  return gateway;
}

const addressOf = (gateway, query) => new URL(gateway.url("", query)).search;

function submitted() {
  return new Promise((resolve) => {
    byId("door").onsubmit = (event) => resolve(event.preventDefault());
  });
}

async function knock() {
  const token = byId("door-token").value.trim();
  const ids = { series: byId("door-series").value || null, episode: byId("door-episode").value || null };
  const gateway = new Gateway(token, ids);
  fill(byId("door-problem"));
  fill(byId("door-episodes"));
  try {
    await gateway.renewPass();
    sessionStorage.setItem(TOKEN, token);
    if (!ids.episode) return await listEpisodes(gateway);
    await gateway.json("revision");
    return gateway;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.status === 401) byId("door-token").value = "";
    fill(byId("door-problem"), sentence(error.message));
    return null;
  }
}

async function listEpisodes(gateway) {
  const links = [];
  let cursor = null;
  do {
    const page = await gateway.json("episodes", { cursor, limit: 200 });
    for (const { episode } of page.episodes.filter((listed) => listed.named_revision)) {
      links.push(html("li", {}, html("a", { href: addressOf(gateway, { episode }) }, episode)));
    }
    cursor = page.next;
  } while (cursor);
  fill(byId("door-episodes"), links);
  if (!links.length) fill(byId("door-problem"), "No episode there has a result.");
  return null;
}
