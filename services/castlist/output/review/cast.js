// The cast, each with a timeline, in the report's markup. Above it, what to know before trusting the result.

import { showPerson } from "./browser.js";
import { byId, fill, html, pictureMaker, refill, svg } from "./dom.js";
import { secondsOf } from "./episode.js";
import { clock, duration } from "./words.js";

export const personOfLane = ({ name }) => (name === null ? "?" : `=${name}`);

export function connectCast(desk, player, gateway) {
  const portrait = pictureMaker(gateway, "portrait");
  const seconds = () => desk.episode.result.video.seconds;

  function seek(event) {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    player.seek(((event.clientX - left) / width) * seconds());
  }

  function timeline(lane, title) {
    const { columns, missing, ticks } = desk.episode.outline;
    const bars = (kind, spans, top, height) =>
      svg("path", {
        class: kind,
        d: spans.map(([left, width]) => `M${left} ${top}h${width}v${height}H${left}z`).join(""),
      });
    const grid = ticks.slice(1).map((tick) => `M${(tick / seconds()) * columns} 0v24`);
    return svg(
      "svg",
      {
        class: "lane",
        viewBox: `0 0 ${columns} 24`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": `Timeline: ${title}`,
        onclick: seek,
      },
      bars("missing", missing, 0, 24),
      svg("path", { class: "grid", d: grid.join("") }),
      bars("seen", lane.seen, 3, 11),
      bars("heard", lane.heard, 16, 5),
    );
  }

  function row(lane) {
    const { characters, tracks } = desk.episode.result;
    const character = characters.find(({ name }) => name === lane.name);
    const [title, person] = [lane.name ?? "Unnamed faces", personOfLane(lane)];
    const seen = character?.screen_seconds ?? secondsOf(tracks.filter((track) => track.name === null));
    const face = lane.portrait ? portrait(lane.portrait) : html("span", { class: "portrait" });
    const button = html(
      "button",
      { "data-key": person, title, onclick: () => showPerson(desk, person) },
      face,
      html("bdi", {}, title),
    );
    return html(
      "tr",
      { class: !character && "unnamed" },
      html("th", { scope: "row" }, button),
      html("td", { class: "time" }, seen ? duration(seen) : "–"),
      html("td", { class: "time" }, character ? duration(character.speaking_seconds) : ""),
      html("td", { class: "when" }, timeline(lane, title)),
    );
  }

  function tickLabel(tick) {
    const label = html("span", {}, clock(tick));
    label.style.left = `${(tick / seconds()) * 100}%`;
    return label;
  }

  byId("axis").addEventListener("click", seek);
  desk.on("revision", () => {
    const { outline, result } = desk.episode;
    fill(byId("notices"), notices(result));
    fill(byId("axis"), outline.ticks.map(tickLabel));
    refill(byId("roles"), outline.lanes.map(row));
  });
  desk.on("list", () => {
    for (const button of byId("roles").querySelectorAll("button")) {
      button.ariaPressed = String(button.dataset.key === desk.filter.person);
      if (button.ariaPressed === "true") button.scrollIntoView({ block: "nearest", container: "nearest" });
    }
  });
  player.addEventListener(
    "time",
    () => (byId("playhead").style.translate = `${(player.time / seconds()) * 100}%`),
  );
}

function notices({ missing, notes }) {
  const spans = missing.map((span) => `${clock(span.start)}–${clock(Math.ceil(span.end))}`);
  return [
    spans.length > 0 &&
      html("p", { class: "notice partial" }, `Partial result. Not analysed: ${spans.join(", ")}.`),
    notes.map((note) => html("p", { class: "notice" }, note)),
  ];
}
