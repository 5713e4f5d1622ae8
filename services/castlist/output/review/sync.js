// Keeping the page on the revision that stands, and sending corrections one at a time.

import { byId, fill } from "./dom.js";
import { Episode } from "./episode.js";
import { Refusal } from "./gateway.js";
import { tell, warn } from "./messages.js";
import { counted, sentence } from "./words.js";

const POLL_MILLISECONDS = 2000;
/** Well within a pass's hour. */
const RENEWAL_MILLISECONDS = 10 * 60 * 1000;

export class Sync {
  /** The ids of the corrections that were made in this tab, oldest first. */
  own = [];
  #desk;
  #gateway;
  #queue = Promise.resolve();
  #ownRevision = 0;
  #renewedAt = Date.now();

  constructor(desk, gateway) {
    this.#desk = desk;
    this.#gateway = gateway;
  }

  async start() {
    await this.#catchUp();
    this.#poll();
  }

  /** Resolves once all that has been sent is answered. */
  settled() {
    return this.#queue;
  }

  /** `edit.revision` is the one that the editor saw, so that the gateway can tell what they have missed. */
  send(edit, done) {
    const ids = edit.tracks ?? [];
    this.#desk.setSaving(ids, true);
    tell("Saving…", { isLasting: true });
    return this.#inTurn(() => this.#correct(edit, done).finally(() => this.#desk.setSaving(ids, false)));
  }

  #inTurn(task) {
    this.#queue = this.#queue.then(task).catch(reportError);
    return this.#queue;
  }

  async #correct(edit, done) {
    let revised;
    try {
      revised = await this.#gateway.correct(edit);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      await this.#look();
      return warn(explanationOf(error));
    }
    this.#ownRevision = revised.revision;
    if (edit.action !== "undo") this.own.push(revised.correction);
    await this.#look();
    const { revision, result } = this.#desk.episode;
    const followers = result.tracks.filter(
      ({ evidence }) => evidence.spread && evidence.correction === revised.correction,
    );
    if (revision < revised.revision) tell("Saved. It will show here once the episode has been named anew.");
    else tell(followers.length ? `${done} ${counted(followers.length, "matching face")} followed.` : done);
  }

  #poll() {
    setTimeout(async () => {
      if (!document.hidden) await this.#inTurn(() => this.#look());
      this.#poll();
    }, POLL_MILLISECONDS);
  }

  /** Catch up, or say beside the title why that cannot be done. */
  async #look() {
    try {
      await this.#catchUp();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The token has changed, or the episode was erased: its faces must not stay on the screen.
      if ([401, 404].includes(error.status)) location.reload();
      fill(byId("standing"), sentence(error.message)).className = "lost";
    }
  }

  async #catchUp() {
    if (Date.now() - this.#renewedAt > RENEWAL_MILLISECONDS) {
      await this.#gateway.renewPass();
      this.#renewedAt = Date.now();
    }
    const { revision } = await this.#gateway.json("revision");
    const before = this.#desk.episode;
    if (revision !== before?.revision) {
      this.#desk.show(await Episode.load(this.#gateway, revision));
      if (before && revision > this.#ownRevision) tell(newsOf(before, this.#desk.episode));
    }
    fill(byId("standing"), `Revision ${revision}`).className = "";
  }
}

function newsOf(before, now) {
  const made = now.result.corrections.findLast((correction) => correction.revision > before.revision);
  return made
    ? `Another editor: ${now.describe(made)}.`
    : `The episode was changed elsewhere. This is revision ${now.revision}.`;
}

function explanationOf({ status, message }) {
  if (status === 409)
    return `Not saved: ${message}. The page shows what stands now, so look again, and repeat it if it is still needed.`;
  if (status === 0 || status >= 500)
    return `${sentence(message)} The correction may not have been saved: look for it in History.`;
  return `Not saved: ${message}.`;
}
