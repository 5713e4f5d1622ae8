// One revision of a result, with the look-ups that the page needs.

import { folded, labelOf } from "./words.js";

/** A name or an unknown person's label, told apart even from a character who is called "unknown-1". */
export const personOf = (track) => (track.name === null ? `?${track.unknown ?? track.id}` : `=${track.name}`);

export const secondsOf = (tracks) => tracks.reduce((sum, track) => sum + track.end - track.start, 0);

/** An editor decided this very track, and not one that it matches. */
export const isEdited = ({ evidence }) => Boolean(evidence.correction) && !evidence.spread;

const spanning = (spans, time) => spans.filter((span) => span.start <= time && time < span.end);

export class Episode {
  #words = new Map();

  static async load(gateway, revision) {
    const [result, outline] = await Promise.all(
      ["names.json", "outline"].map((route) => gateway.json(route, { revision })),
    );
    return new Episode(result, outline);
  }

  constructor(result, outline) {
    this.result = { corrections: [], ...result };
    this.outline = outline;
    this.tracks = new Map(result.tracks.map((track) => [track.id, track]));
    this.people = Map.groupBy(result.tracks, personOf);
    this.foldedLines = result.turns.map((turn) => folded(turn.text));
    const spoken = result.turns.flatMap(({ start, end, speakers }, index) =>
      speakers.map((name) => ({ start, end, name, index })),
    );
    this.turnsByName = Map.groupBy(spoken, ({ name }) => name);
    const others = (name) =>
      result.characters
        .filter((own) => own.name === name)
        .flatMap((own) => [...own.aliases, own.actor ?? ""]);
    const labels = new Set([...result.tracks.map(labelOf), ...result.turns.flatMap((turn) => turn.speakers)]);
    this.foldedNames = new Map(
      [...labels].map((label) => [label, folded([label, ...others(label)].join("\n"))]),
    );
  }

  get revision() {
    return this.result.revision;
  }

  isDoubtful(track) {
    return track.confidence < this.outline.sure;
  }

  /** What a track's character says while it lasts, folded. It is worked out once, for the first search. */
  wordsDuring(track) {
    if (!this.#words.has(track)) {
      const during = (this.turnsByName.get(track.name) ?? []).filter(
        ({ start, end }) => start < track.end && track.start < end,
      );
      this.#words.set(track, during.map(({ index }) => this.foldedLines[index]).join("\n"));
    }
    return this.#words.get(track);
  }

  tracksAt(time) {
    return spanning(this.result.tracks, time);
  }

  turnsAt(time) {
    return spanning(this.result.turns, time);
  }

  stillAt(time) {
    return this.outline.stills.findLast((still) => still.start <= time) ?? this.outline.stills[0];
  }

  portraitOf(name) {
    return this.outline.lanes.find((lane) => lane.name === name)?.portrait;
  }

  /** A correction in a few words. */
  describe({ action, name }) {
    return {
      name: `Named a face ${name}`,
      "not-this-person": `A face is not ${name}`,
      "not-a-face": "Removed what is not a face",
      split: "Made faces one unnamed person",
      rename: `Renamed a character ${name}`,
      merge: `Merged a character into ${name}`,
    }[action];
  }
}

/** [x, y, width, height] at a time, between the two looks on either side of it. */
export function boxAt({ boxes }, time) {
  const next = boxes.findIndex((box) => box[0] >= time);
  if (next <= 0) return boxes.at(next).slice(1);
  const [before, after] = [boxes[next - 1], boxes[next]];
  const share = (time - before[0]) / (after[0] - before[0]);
  return before.map((value, index) => value + share * (after[index] - value)).slice(1);
}
