// The list of faces, lines or corrections. It is drawn a page at a time, as the editor reaches each.

import { byId, fill, html, pictureMaker } from "./dom.js";
import { isEdited } from "./episode.js";
import { VIEWS } from "./views.js";
import { clock, counted, labelOf, percent } from "./words.js";

const PAGE_ITEMS = 60;

export class List {
  #desk;
  #picture;
  #node = byId("list");
  #options = [];
  #end = html("div", { role: "none", class: "end" });
  #watcher = new IntersectionObserver(
    (entries) => entries.at(-1).isIntersecting && this.#drawTo(this.#options.length),
    {
      root: this.#node,
      rootMargin: "200px",
    },
  );

  constructor(desk, gateway) {
    this.#desk = desk;
    this.#picture = pictureMaker(gateway, "thumbnail");
    desk.on("list", () => this.#draw());
    desk.on("cursor", () => this.#showCursor());
    desk.on("visit", () =>
      this.#options[desk.position]?.scrollIntoView({ block: "nearest", container: "nearest" }),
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
    if (marking)
      this.#desk.mark(
        items.slice(Math.max(Math.min(position, index), 0), Math.max(position, index) + 1),
        true,
      );
    this.#desk.visit(items[index]);
  }

  #inNextRow(position, step) {
    this.#drawTo(position + PAGE_ITEMS / 2);
    const { offsetTop, offsetLeft } = this.#options[position];
    const beyond = step > 0 ? this.#options.slice(position) : this.#options.slice(0, position).reverse();
    const top = beyond.find((option) => option.offsetTop !== offsetTop)?.offsetTop;
    const away = (option) => Math.abs(option.offsetLeft - offsetLeft);
    const [nearest] = beyond
      .slice(0, PAGE_ITEMS)
      .filter((option) => option.offsetTop === top)
      .sort((a, b) => away(a) - away(b));
    return nearest ? this.#options.indexOf(nearest) : position;
  }

  #draw() {
    const { items, view, position } = this.#desk;
    const { scrollTop } = this.#node;
    const drawn = position > 0 ? this.#options.length : 0;
    this.#options = [];
    fill(this.#node, this.#end).hidden = !items.length;
    this.#node.setAttribute("aria-label", VIEWS[view].title);
    fill(byId("nothing"), VIEWS[view].empty).hidden = items.length > 0;
    this.#drawTo(Math.max(drawn - 1, 0));
    this.#node.scrollTop = drawn ? scrollTop : 0;
  }

  /** Up to the end of the page that holds an index. */
  #drawTo(last) {
    const { items } = this.#desk;
    const count = Math.min((Math.floor(last / PAGE_ITEMS) + 1) * PAGE_ITEMS, items.length);
    if (count <= this.#options.length) return;
    for (let index = this.#options.length; index < count; index++) {
      if (items[index].section !== items[index - 1]?.section)
        this.#end.before(this.#section(items[index].section));
      this.#options.push(this.#option(items[index], index));
      this.#end.previousSibling.append(this.#options[index]);
      this.#dress(index);
    }
    // Observing anew reports the end again if it is still in sight.
    this.#watcher.disconnect();
    this.#watcher.observe(this.#end);
  }

  #section(title) {
    return html(
      "div",
      { role: "group", "aria-label": title },
      html("p", { class: "heading", "aria-hidden": "true" }, title),
    );
  }

  #option(item, index) {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey) this.#desk.mark([item], !this.#desk.marked.has(item.key));
      else if (!event.shiftKey) this.#desk.mark(this.#desk.items, false);
      this.#go(index, event.shiftKey);
    };
    const attributes = {
      role: "option",
      id: `item-${index}`,
      class: item.tracks.length ? "tile" : "row",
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
    const { position } = this.#desk;
    this.#drawTo(position);
    this.#options.forEach((_, index) => this.#dress(index));
    if (position < 0) this.#node.removeAttribute("aria-activedescendant");
    else this.#node.setAttribute("aria-activedescendant", `item-${position}`);
  }

  #dress(index) {
    const { items, current, marked, saving } = this.#desk;
    const [option, { key, tracks }] = [this.#options[index], items[index]];
    option.classList.toggle("current", key === current?.key);
    option.classList.toggle("marked", marked.has(key));
    option.classList.toggle("saving", saving.has(tracks[0]?.id));
    const selected = String(marked.size ? marked.has(key) : key === current?.key);
    if (option.ariaSelected !== selected) option.ariaSelected = selected;
  }
}
