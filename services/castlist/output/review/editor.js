// The corrections that an editor can make, each from the chosen faces to a request.

import { html, pictureMaker } from "./dom.js";
import { personOf } from "./episode.js";
import { dismiss, tell } from "./messages.js";
import { pick } from "./picker.js";
import { counted, percent } from "./words.js";

export class Editor {
  #desk;
  #sync;
  #list;
  #portrait;

  constructor(desk, sync, list, gateway) {
    this.#desk = desk;
    this.#sync = sync;
    this.#list = list;
    this.#portrait = pictureMaker(gateway, "portrait");
  }

  /** Whether faces are chosen, and none of them is still being saved. */
  get hasFaces() {
    const { chosen, saving } = this.#desk;
    return chosen.length > 0 && !chosen.some((track) => saving.has(track.id));
  }

  /** The one name that the chosen faces have, or null. */
  get sharedName() {
    const names = new Set(this.#desk.chosen.map((track) => track.name));
    return this.hasFaces && names.size === 1 ? [...names][0] : null;
  }

  /** The character of the chosen faces, or else of the list. One who is never seen has only a list. */
  get character() {
    const { chosen, filter } = this.#desk;
    if (chosen.length) return this.sharedName;
    return filter.person?.startsWith("=") ? filter.person.slice(1) : null;
  }

  get hasOnePerson() {
    return this.hasFaces && new Set(this.#desk.chosen.map(personOf)).size === 1;
  }

  /** Whether the chosen faces are several unknown people. */
  get hasStrangers() {
    return this.hasFaces && !this.hasOnePerson && this.#desk.chosen.every((track) => track.name === null);
  }

  confirm() {
    if (this.sharedName !== null) this.nameAs(this.sharedName);
    else this.#sendFaces({ action: "split", ...this.#faces() }, "Confirmed as none of the characters.");
  }

  async name() {
    const faces = this.#faces();
    const name = await pick({
      title: `Name ${counted(faces.tracks.length, "face")}`,
      hint: "Faces that match will follow.",
      choices: this.#characters(this.#desk.chosen[0].runners_up),
      typedNote: () => "new character",
    });
    if (name) this.nameAs(name, faces);
  }

  nameAs(name, faces = this.hasFaces && this.#faces()) {
    if (faces)
      this.#sendFaces(
        { action: "name", name, ...faces },
        `Named ${counted(faces.tracks.length, "face")} ${name}.`,
      );
  }

  notThisPerson() {
    this.#sendFaces({ action: "not-this-person", ...this.#faces() }, `No longer ${this.sharedName}.`);
  }

  notAFace() {
    this.#sendFaces({ action: "not-a-face", ...this.#faces() }, "Removed as not a face.");
  }

  split() {
    this.#sendFaces({ action: "split", ...this.#faces() }, "Split off as a person of their own.");
  }

  async rename() {
    const { character } = this;
    const { revision, result } = this.#desk.episode;
    const namesake = (typed) =>
      result.characters.find(({ name }) => name !== character && name.toLowerCase() === typed.toLowerCase());
    const name = await pick({
      title: `Rename ${character}`,
      hint: "Every face and line of theirs takes the new name, throughout the series.",
      text: character,
      typedNote: (typed) => (namesake(typed) ? `merges them with ${namesake(typed).name}` : "new name"),
    });
    if (name && name !== character)
      this.#send({ action: "rename", revision, character, name }, `Renamed ${character} to ${name}.`);
  }

  async merge() {
    if (this.hasStrangers)
      return this.#sendFaces({ action: "merge", ...this.#faces() }, "Merged into one unknown person.");
    const { character } = this;
    const { revision } = this.#desk.episode;
    const into = await pick({
      title: `Merge ${character} into…`,
      hint: "The two become one character, throughout the series.",
      choices: this.#characters([]).filter(({ value }) => value !== character),
    });
    if (into) this.#send({ action: "merge", revision, character, into }, `Merged ${character} into ${into}.`);
  }

  /** By default this tab's newest, so that nobody takes back a colleague's work unawares. */
  async undo(correction = this.#desk.current?.correction) {
    await this.#sync.settled();
    const { episode } = this.#desk;
    correction ??= episode.result.corrections.findLast(({ id }) => this.#sync.own.includes(id));
    if (!correction)
      return tell("Nothing of yours is left to undo here. History has the earlier corrections.");
    this.#send(
      { action: "undo", revision: episode.revision, correction: correction.id },
      `Undone: ${episode.describe(correction)}.`,
    );
  }

  /** Taken before a dialog opens, since another editor's revision may arrive while it is open. */
  #faces() {
    return { revision: this.#desk.episode.revision, tracks: this.#desk.chosen.map((track) => track.id) };
  }

  /** The likeliest first. */
  #characters(candidates) {
    const { episode } = this.#desk;
    const confidence = (name) => candidates.find((candidate) => candidate.name === name)?.confidence ?? 0;
    const names = episode.result.characters
      .map(({ name }) => name)
      .sort((a, b) => confidence(b) - confidence(a));
    return names.map((name) => ({
      value: name,
      title: name,
      note: confidence(name) >= 0.01 && percent(confidence(name)),
      picture: () =>
        episode.portraitOf(name)
          ? this.#portrait(episode.portraitOf(name))
          : html("span", { class: "portrait" }),
    }));
  }

  #sendFaces(edit, done) {
    this.#send(edit, done);
    this.#desk.advance();
  }

  #send(edit, done) {
    dismiss();
    this.#sync.send(edit, done);
    this.#list.focus();
  }
}
