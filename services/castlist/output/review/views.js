// What each list holds. An item has a `key`, a `section`, its `tracks`, and a `turn` or `correction` if it is one.

import { isEdited, personOf, secondsOf } from "./episode.js";
import { folded, labelOf } from "./words.js";

export const VIEWS = {
  check: { title: "To check", empty: "Nothing is left to check.", items: toCheck },
  faces: { title: "Faces", empty: "There is no such face.", items: faces },
  lines: { title: "Lines", empty: "There is no such line.", items: lines },
  history: { title: "History", empty: "Nothing has been corrected yet.", items: corrections },
};

export const faceItem = (track, section) => ({ key: track.id, section, tracks: [track] });

const leastSureFirst = (tracks) => tracks.toSorted((a, b) => a.confidence - b.confidence);

/** `filter` is {person, query}. The person "?" is everyone who has no name. */
function matchingTracks(episode, { person, query }) {
  const wanted = folded(query);
  const says = (track) => episode.wordsDuring(track).includes(wanted);
  return episode.result.tracks.filter(
    (track) =>
      (!person || personOf(track) === person || (person === "?" && track.name === null)) &&
      (episode.foldedNames.get(labelOf(track)).includes(wanted) || says(track)),
  );
}

/** Someone who recurs comes first, since one name then settles many faces. */
function toCheck(episode, filter) {
  const tracks = matchingTracks(episode, filter).filter((track) => !isEdited(track));
  const unknown = Map.groupBy(
    tracks.filter((track) => track.name === null),
    personOf,
  );
  const people = [...unknown.values()].sort((a, b) => secondsOf(b) - secondsOf(a));
  const recurring = people.filter((own) => own.length > 1);
  const once = people.filter((own) => own.length === 1).flat();
  const doubtful = [...tracks.filter((track) => track.name !== null), ...once].filter((track) =>
    episode.isDoubtful(track),
  );
  const extras = once.filter((track) => !episode.isDoubtful(track));
  return [
    ...recurring.map((own) => ({
      key: `all of ${own[0].id}`, // labels are numbered afresh in each revision
      section: "Unknown people",
      tracks: own.toSorted((a, b) => secondsOf([b]) - secondsOf([a])),
    })),
    ...leastSureFirst(doubtful).map((track) => faceItem(track, "Least sure")),
    ...extras.map((track) => faceItem(track, "Unknown, seen once")),
  ];
}

function faces(episode, filter) {
  return leastSureFirst(matchingTracks(episode, filter)).map((track) => faceItem(track, "Least sure first"));
}

function lines(episode, { person, query }) {
  const wanted = folded(query);
  const isTheirs = ({ speakers }) =>
    person === "?" ? !speakers.length : speakers.some((name) => `=${name}` === person);
  const isFound = ({ speakers }, index) =>
    episode.foldedLines[index].includes(wanted) ||
    speakers.some((name) => episode.foldedNames.get(name).includes(wanted));
  return episode.result.turns.flatMap((turn, index) =>
    (!person || isTheirs(turn)) && isFound(turn, index)
      ? [{ key: `line ${index}`, section: "In order", tracks: [], turn }]
      : [],
  );
}

function corrections({ result }) {
  return result.corrections.toReversed().map((correction) => ({
    key: `correction ${correction.id}`,
    section: "Newest first",
    tracks: [],
    correction,
  }));
}
