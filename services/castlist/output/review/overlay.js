// The boxes, names and line that lie over the picture.

import { byId, fill, html } from "./dom.js";
import { boxAt } from "./episode.js";
import { labelOf, percent } from "./words.js";

/** A face that is first seen later than this after a still's frame is probably not in the still. */
const IN_STILL_SECONDS = 0.5;

export function connectOverlay(desk, player, list) {
  let boxes = new Map();
  let spoken = [];

  function boxFor(track) {
    const isDoubtful = desk.episode.isDoubtful(track);
    const label = isDoubtful ? `${labelOf(track)} · ${percent(track.confidence)}` : labelOf(track);
    const box = html(
      "button",
      { class: "box", onclick: () => (desk.pick(track), list.focus()) },
      html("span", { dir: "auto" }, label),
    );
    box.classList.toggle("doubtful", isDoubtful);
    box.classList.toggle("unnamed", track.name === null);
    return box;
  }

  function drawBoxes() {
    const { time, still } = player;
    const tracks = desk.episode.tracksAt(time);
    if (!isSame(tracks, [...boxes.keys()])) {
      boxes = new Map(tracks.map((track) => [track, boxes.get(track) ?? boxFor(track)]));
      fill(byId("boxes"), [...boxes.values()]);
    }
    for (const [track, box] of boxes) {
      const [left, top, width, height] = boxAt(track, still ? still.start : time);
      for (const [side, share] of Object.entries({ left, top, width, height }))
        box.style[side] = `${share * 100}%`;
      box.classList.toggle("current", desk.current?.tracks.includes(track) ?? false);
      box.classList.toggle("later", Boolean(still) && track.start > still.start + IN_STILL_SECONDS);
      box.classList.toggle(
        "speaking",
        track.speaking.some(([start, end]) => start <= time && time < end),
      );
      box.classList.toggle("high", top < 0.12);
      box.classList.toggle("right", left > 0.7);
    }
  }

  function drawLine() {
    const turns = desk.episode.turnsAt(player.time);
    if (isSame(turns, spoken)) return;
    spoken = turns;
    fill(
      byId("caption"),
      turns.map((turn) => html("span", {}, html("b", {}, turn.speakers.join(", ")), " ", turn.text)),
    );
  }

  player.addEventListener("time", () => (drawBoxes(), drawLine()));
  desk.on("cursor", drawBoxes);
}

const isSame = (some, others) =>
  some.length === others.length && some.every((one, index) => one === others[index]);
