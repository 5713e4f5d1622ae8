// What the editor is looking at: the revision, the list, the current item and the marked ones.
//
// Events: "revision" when there is a new one, "list" when the items change, "cursor" when the current or
// marked ones do, and "visit" when the editor goes to an item, so that the picture should follow.

import { VIEWS, faceItem } from "./views.js";

export class Desk extends EventTarget {
  episode = null;
  view = "check";
  filter = { person: null, query: "" };
  lists = {};
  current = null;
  marked = new Set();
  /** The ids of tracks whose correction is on its way. */
  saving = new Set();

  get items() {
    return this.lists[this.view];
  }

  /** -1 if the current item is a face that was picked from the picture, and is not in the list. */
  get position() {
    return this.items.findIndex((item) => item.key === this.current?.key);
  }

  /** The tracks that a correction would apply to. */
  get chosen() {
    const items = this.marked.size ? this.items.filter((item) => this.marked.has(item.key)) : [this.current];
    return items.flatMap((item) => item?.tracks ?? []);
  }

  on(type, listener) {
    this.addEventListener(type, listener);
  }

  /** The editor keeps their place. If their item has left the list, they get the next one that has not. */
  show(episode) {
    const isFirst = !this.episode;
    const [earlier, position] = isFirst ? [[], 0] : [this.items, this.position];
    const before = this.current;
    this.episode = episode;
    if (!this.#hasPerson()) this.filter.person = null;
    this.#makeLists();
    if (isFirst && !this.items.length) this.view = "faces";
    const items = new Map(this.items.map((item) => [item.key, item]));
    const picked = position < 0 && episode.tracks.get(before?.key);
    const nearby = [...earlier.slice(Math.max(position, 0)), ...earlier.toReversed()].find((item) =>
      items.has(item.key),
    );
    this.current = picked ? faceItem(picked) : (items.get(nearby?.key) ?? this.items[0] ?? null);
    this.marked = new Set([...this.marked].filter((key) => items.has(key)));
    this.#tell("revision", "list", "cursor", ...(this.current?.key === before?.key ? [] : ["visit"]));
  }

  browse(view, filter = {}) {
    this.view = view;
    Object.assign(this.filter, filter);
    this.#makeLists();
    this.marked.clear();
    this.current = this.items[0] ?? null;
    this.#tell("list", "cursor", "visit");
  }

  visit(item) {
    if (!item) return;
    this.current = item;
    this.#tell("cursor", "visit");
  }

  /** A face in the picture, which stays where it is. */
  pick(track) {
    this.marked.clear();
    this.current = faceItem(track);
    this.#tell("cursor");
  }

  mark(items, isMarked) {
    for (const { key } of items.filter((item) => item.tracks.length))
      this.marked[isMarked ? "add" : "delete"](key);
    this.#tell("cursor");
  }

  setSaving(ids, isSaving) {
    for (const id of ids) this.saving[isSaving ? "add" : "delete"](id);
    this.#tell("cursor");
  }

  /** Go on to the item after the chosen ones. */
  advance() {
    const next =
      this.position < 0
        ? null
        : this.items.slice(this.position + 1).find((item) => !this.marked.has(item.key));
    this.mark(this.items, false);
    this.visit(next);
  }

  #hasPerson() {
    const { person } = this.filter;
    const isHeard = this.episode.result.characters.some(({ name }) => `=${name}` === person);
    return person === "?" || isHeard || this.episode.people.has(person);
  }

  #makeLists() {
    for (const [view, { items }] of Object.entries(VIEWS))
      this.lists[view] = items(this.episode, this.filter);
  }

  #tell(...types) {
    for (const type of types) this.dispatchEvent(new Event(type));
  }
}
