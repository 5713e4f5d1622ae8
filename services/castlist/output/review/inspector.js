// The current item, and the evidence for its name.

import { byId, html, pictureMaker, refill } from "./dom.js";
import { secondsOf } from "./episode.js";
import { clock, counted, duration, labelOf, percent } from "./words.js";

const SHOWN_LINES = 3;
const SHOWN_FACES = 7;
export const SHOWN_CANDIDATES = 3;

export function connectInspector(desk, player, gateway, editor) {
  const [large, small] = [pictureMaker(gateway, "thumbnail"), pictureMaker(gateway, "portrait")];
  const link = (key, text, onclick) => html("button", { class: "link", "data-key": key, onclick }, text);
  const heading = (title, ...facts) => [
    html("h2", { dir: "auto" }, title),
    html("p", { class: "facts" }, facts),
  ];
  const strip = (tracks) =>
    html(
      "p",
      { class: "strip" },
      tracks.slice(0, SHOWN_FACES).map((track) => small(track.thumbnail)),
    );

  function reasons(track) {
    const { turns, matches, exemplar, remembered, correction, spread } = track.evidence;
    const { result, tracks } = desk.episode;
    const match = tracks.get(matches);
    const made = result.corrections.find(({ id }) => id === correction);
    const quote = (index) => {
      const turn = result.turns[index];
      return [
        "Seen to say ",
        link(`line ${index}`, clock(turn.start), () => player.play(turn)),
        " ",
        html("q", { dir: "auto" }, turn.text),
      ];
    };
    const found = [
      made &&
        `${spread ? "Matches a face that an editor corrected" : "Decided by an editor"} in revision ${made.revision}.`,
      ...turns.slice(0, SHOWN_LINES).map(quote),
      turns.length > SHOWN_LINES && `And ${counted(turns.length - SHOWN_LINES, "more line")}.`,
      match && [
        small(match.thumbnail),
        ` Looks like ${labelOf(match)}, seen speaking at `,
        link("match", clock(match.start), () => player.play(match)),
      ],
      exemplar && `An exemplar of ${exemplar}.`,
      remembered && "Matches the face that the series remembers.",
    ].filter(Boolean);
    const otherwise =
      track.name === null
        ? "Too little ties this face to a character."
        : "Named by likeness and context, with no line of its own.";
    return html(
      "ul",
      { class: "reasons" },
      (found.length ? found : [otherwise]).map((reason) => html("li", {}, reason)),
    );
  }

  function candidates(track) {
    const button = ({ name, confidence }, index) =>
      html(
        "button",
        {
          "data-key": `candidate ${index}`,
          "aria-keyshortcuts": index + 1,
          onclick: () => editor.nameAs(name),
        },
        html("kbd", {}, index + 1),
        html("bdi", {}, name),
        html("small", {}, confidence < 0.01 ? "<1%" : percent(confidence)),
      );
    return html("p", { class: "candidates" }, track.runners_up.slice(0, SHOWN_CANDIDATES).map(button));
  }

  function ofTracks(tracks) {
    const [track] = tracks;
    const labels = [...new Set(tracks.map(labelOf))];
    const sureness = html(
      desk.episode.isDoubtful(track) ? "mark" : "span",
      {},
      `${percent(track.confidence)} sure`,
    );
    const details =
      tracks.length === 1
        ? [
            heading(labels[0], sureness, ` · ${clock(track.start)} · ${secondsOf(tracks).toFixed(1)} s`),
            reasons(track),
          ]
        : [
            heading(
              labels.length === 1 ? labels[0] : `${labels.length} people`,
              `${counted(tracks.length, "face")} · ${duration(secondsOf(tracks))} on screen`,
            ),
            strip(tracks.slice(1)),
          ];
    return [large(track.thumbnail), html("div", {}, details, candidates(track))];
  }

  function ofTurn(turn) {
    const facts = `${clock(turn.start)}${turn.off_screen ? " · off screen" : ""}`;
    return html(
      "div",
      {},
      heading(turn.speakers.join(", ") || "No speaker", facts),
      html("q", { dir: "auto" }, turn.text),
    );
  }

  function ofCorrection(correction) {
    const tracks = desk.episode.result.tracks.filter((track) => track.evidence.correction === correction.id);
    const when = new Date(correction.made_at * 1000).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const undo = html(
      "button",
      { "data-key": "undo", onclick: () => editor.undo(correction) },
      "Undo this ",
      html("kbd", {}, "U"),
    );
    return html(
      "div",
      {},
      heading(
        desk.episode.describe(correction),
        when,
        tracks.length > 0 && ` · decides ${counted(tracks.length, "face")}`,
      ),
      strip(tracks),
      html("p", { class: "candidates" }, undo),
    );
  }

  function content() {
    const { chosen, current } = desk;
    if (chosen.length) return ofTracks(chosen);
    if (current?.turn) return ofTurn(current.turn);
    if (current?.correction) return ofCorrection(current.correction);
    return html(
      "p",
      { class: "facts" },
      "Choose a face, in a list or in the picture, to see why it has its name.",
    );
  }

  desk.on("cursor", () => refill(byId("inspector"), content()));
}
