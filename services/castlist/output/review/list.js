// The list of faces, lines or corrections. Only the items round the editor's place are in the page.

import { byId, fill, html, pictureMaker } from "./dom.js";
import { isEdited } from "./episode.js";
import { VIEWS } from "./views.js";
import { clock, counted, labelOf, percent } from "./words.js";

/** Items on either side of the place: more than a large screen shows at once. */
const REACH = 120;
/** More than a row holds. */
const ROW_ITEMS = 20;

export class List {
  #desk;
  #picture;
  #node = byId("list");
  /** Those that are drawn, in order, by their items' indices. */
  #options = new Map();
  #edges = [0, 1].map(() => html("div", { role: "none", class: "edge" }));
  #watcher = new IntersectionObserver((entries) => this.#reachEdge(entries), {
    root: this.#node,
    rootMargin: "200px",
  });

  constructor(desk, gateway) {
    this.#desk = desk;
    this.#picture = pictureMaker(gateway, "thumbnail");
    desk.on("list", () => this.#showList());
    desk.on("cursor", () => this.#showCursor());
    desk.on("visit", () =>
      this.#reach(desk.position)?.scrollIntoView({ block: "nearest", container: "nearest" }),
    );
  }

  focus() {
    this.#node.focus({ preventScroll: true });
  }

  /** By items, or with `byRow` to the nearest one in the row above or below. */
  move(step, { byRow = false, marking = false } = {}) {
    const { items, position } = this.#desk;
    const target = byRow && position >= 0 ? this.#inNextRow(position, step) : position + step;
    this.#go(Math.min(Math.max(target, 0), items.length - 1), marking);
    this.focus();
  }

  #go(index, marking) {
    const { items, position } = this.#desk;
    const [first, last] = [Math.max(Math.min(position, index), 0), Math.max(position, index)];
    if (marking) this.#desk.mark(items.slice(first, last + 1), true);
    this.#desk.visit(items[index]);
  }

  #inNextRow(position, step) {
    const { offsetTop, offsetLeft } = this.#reach(position);
    const onward = Array.from({ length: ROW_ITEMS }, (_, count) => position + step * (count + 1));
    const topOf = (index) => this.#options.get(index)?.offsetTop ?? offsetTop;
    const beyond = onward.filter((index) => topOf(index) !== offsetTop);
    const away = (index) => Math.abs(this.#options.get(index).offsetLeft - offsetLeft);
    return (
      beyond.filter((index) => topOf(index) === topOf(beyond[0])).sort((a, b) => away(a) - away(b))[0] ??
      position
    );
  }

  /** An item's option, with its neighbours drawn too. */
  #reach(index) {
    const isReady = (near) => this.#options.has(near) || !this.#desk.items[near];
    if (index >= 0 && ![index - ROW_ITEMS, index, index + ROW_ITEMS].every(isReady)) this.#drawAround(index);
    return this.#options.get(index);
  }

  #reachEdge(entries) {
    const drawn = [...this.#options.keys()];
    const [atTop, atBottom] = this.#edges.map(
      (edge) => entries.findLast(({ target }) => target === edge)?.isIntersecting,
    );
    if (atTop && drawn[0] > 0) this.#drawAround(drawn[0]);
    else if (atBottom && drawn.at(-1) < this.#desk.items.length - 1) this.#drawAround(drawn.at(-1));
  }

  #showList() {
    const { items, view, position } = this.#desk;
    this.#node.hidden = !items.length;
    this.#node.ariaLabel = VIEWS[view].title;
    fill(byId("nothing"), VIEWS[view].empty).hidden = items.length > 0;
    this.#drawAround(Math.max(position, 0));
  }

  /** If the index was drawn before, it stays where it was on the screen. */
  #drawAround(centre) {
    const { items } = this.#desk;
    const heightOf = () => this.#options.get(centre)?.offsetTop;
    const onScreen = heightOf() - this.#node.scrollTop;
    const first = this.#rowStart(Math.max(centre - REACH, 0));
    const near = items.slice(first, centre + REACH);
    this.#options = new Map(near.map((item, count) => [first + count, this.#option(item, first + count)]));
    const sections = Map.groupBy(this.#options.keys(), (index) => items[index].section);
    fill(
      this.#node,
      this.#edges[0],
      [...sections].map(([title, indices]) => this.#section(title, indices)),
      this.#edges[1],
    );
    this.#showCursor();
    this.#node.scrollTop = heightOf() - onScreen || 0;
    // Observing anew reports an edge again if it is still in sight.
    this.#watcher.disconnect();
    for (const edge of this.#edges) this.#watcher.observe(edge);
  }

  /** Drawing begins with a whole row, so that no face changes its column. */
  #rowStart(index) {
    const { items } = this.#desk;
    const grid = this.#node.querySelector("[role=group]");
    if (!index || !grid) return index;
    const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
    return index - ((index - items.findIndex(({ section }) => section === items[index].section)) % columns);
  }

  #section(title, indices) {
    const heading = html("p", { class: "heading", "aria-hidden": "true" }, title);
    return html(
      "div",
      { role: "group", "aria-label": title },
      heading,
      indices.map((index) => this.#options.get(index)),
    );
  }

  #option(item, index) {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey) this.#desk.mark([item], !this.#desk.marked.has(item.key));
      else if (!event.shiftKey) this.#desk.mark(this.#desk.items, false);
      this.#go(index, event.shiftKey);
    };
    const place = { "aria-posinset": index + 1, "aria-setsize": this.#desk.items.length };
    const attributes = {
      role: "option",
      id: `item-${index}`,
      class: item.tracks.length ? "tile" : "row",
      ...place,
      onclick,
    };
    return html("div", attributes, item.tracks.length ? this.#tile(item) : this.#row(item));
  }

  #tile({ tracks }) {
    const [track] = tracks;
    const sureness = html(
      this.#desk.episode.isDoubtful(track) ? "mark" : "span",
      {},
      percent(track.confidence),
    );
    const facts = [
      html("span", {}, clock(track.start)),
      " ",
      isEdited(track) ? html("span", { class: "edited" }, "edited") : sureness,
    ];
    return [
      this.#picture(track.thumbnail),
      html(
        "b",
        { class: track.name === null && "unnamed", dir: "auto", title: labelOf(track) },
        labelOf(track),
      ),
      html("small", {}, tracks.length > 1 ? counted(tracks.length, "face") : facts),
    ];
  }

  #row({ turn, correction }) {
    if (correction)
      return [
        html("small", {}, `rev. ${correction.revision}`),
        html("p", {}, this.#desk.episode.describe(correction)),
      ];
    const speakers = html("b", {}, turn.speakers.join(", ") || "No speaker");
    return [html("small", {}, clock(turn.start)), html("p", { dir: "auto" }, speakers, " ", turn.text)];
  }

  #showCursor() {
    const { items, current, position, marked, saving } = this.#desk;
    for (const [index, option] of this.#options) {
      const { key, tracks } = items[index];
      option.classList.toggle("current", key === current?.key);
      option.classList.toggle("marked", marked.has(key));
      option.classList.toggle("saving", saving.has(tracks[0]?.id));
      option.ariaSelected = String(marked.size ? marked.has(key) : key === current?.key);
    }
    if (this.#options.has(position)) this.#node.setAttribute("aria-activedescendant", `item-${position}`);
    else this.#node.removeAttribute("aria-activedescendant");
  }
}
