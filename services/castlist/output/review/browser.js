// Choosing what the list shows: its tabs, the search and the filter by person.

import { byId, fill, html, refill } from "./dom.js";
import { VIEWS } from "./views.js";
import { folded, labelOf } from "./words.js";

export function connectBrowser(desk, list) {
  const search = byId("search");
  search.addEventListener("input", () => {
    const wanted = folded(search.value);
    const isName = [...desk.episode.foldedNames.values()].some((names) => names.includes(wanted));
    desk.browse(wanted ? (isName ? "faces" : "lines") : "check", { query: search.value, person: null });
  });
  search.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") showEveryone(desk);
    search.blur();
    list.focus();
  });
  desk.on("list", () => {
    search.value = desk.filter.query;
    refill(
      byId("views"),
      Object.keys(VIEWS).map((view) => tab(desk, view)),
    );
    const { person } = desk.filter;
    const clear = html(
      "button",
      { onclick: () => (showEveryone(desk), list.focus()) },
      "Show everyone ",
      html("kbd", {}, "Esc"),
    );
    fill(
      byId("filter"),
      person && [html("p", {}, "Only ", html("b", {}, titleOf(desk, person))), clear],
    ).hidden = !person;
  });
}

export function showEveryone(desk) {
  if (desk.filter.person || desk.filter.query) desk.browse("check", { person: null, query: "" });
}

/** Their faces, or their lines if they are never seen. */
export function showPerson(desk, person) {
  desk.browse(person === "?" || desk.episode.people.has(person) ? "faces" : "lines", { person, query: "" });
}

function titleOf(desk, person) {
  if (person.startsWith("=")) return person.slice(1);
  return person === "?" ? "unnamed faces" : labelOf(desk.episode.people.get(person)[0]);
}

function tab(desk, view) {
  const attributes = {
    "data-key": view,
    "aria-pressed": String(view === desk.view),
    onclick: () => desk.browse(view),
  };
  return html(
    "button",
    attributes,
    VIEWS[view].title,
    " ",
    html("small", {}, desk.lists[view].length.toLocaleString("en")),
  );
}
