// Everything that the editor can do, with its keys. The buttons, the legend and the help all come from here.
//
// A command has `keys` as in KeyboardEvent.key, `run(event)`, and perhaps `when()`. `shown` is how its
// keys are written, and `button` is the container that has a button for it. `legend` and `help` are its
// names at the foot of the page and in the help.

import { showEveryone, showPerson } from "./browser.js";
import { personOfLane } from "./cast.js";
import { byId } from "./dom.js";
import { personOf } from "./episode.js";
import { SHOWN_CANDIDATES } from "./inspector.js";
import { dismiss } from "./messages.js";
import { VIEWS } from "./views.js";

const SKIP_SECONDS = 5;

const around = (choices, index, step) =>
  choices.at(index < 0 ? Math.min(step, 0) : (index + step) % choices.length);

function correcting({ desk, editor }) {
  const [hasFaces, hasName] = [() => editor.hasFaces, () => editor.sharedName !== null];
  const candidate = ({ key }) => desk.chosen[0].runners_up[key - 1]?.name;
  return [
    {
      keys: ["y"],
      title: "Confirm",
      help: "Confirm the name, or unknown",
      button: "actions",
      when: () => editor.hasOnePerson,
      run: () => editor.confirm(),
    },
    {
      keys: ["n"],
      title: "Name…",
      help: "Name the chosen faces",
      button: "actions",
      when: hasFaces,
      run: () => editor.name(),
    },
    {
      keys: Array.from({ length: SHOWN_CANDIDATES }, (_, index) => String(index + 1)),
      title: "Take a suggested name",
      when: hasFaces,
      run: (event) => candidate(event) && editor.nameAs(candidate(event)),
    },
    {
      keys: ["w"],
      title: "Not this person",
      button: "actions",
      when: hasName,
      run: () => editor.notThisPerson(),
    },
    { keys: ["f"], title: "Not a face", button: "actions", when: hasFaces, run: () => editor.notAFace() },
    { keys: ["s"], title: "Split off", button: "actions", when: hasFaces, run: () => editor.split() },
    {
      keys: ["m"],
      title: "Merge…",
      help: "Merge characters, or unknowns",
      button: "actions",
      when: () => editor.hasStrangers || editor.character !== null,
      run: () => editor.merge(),
    },
    {
      keys: ["r"],
      title: "Rename…",
      help: "Rename the character",
      button: "actions",
      when: () => editor.character !== null,
      run: () => editor.rename(),
    },
    { keys: ["u", "Ctrl+z"], shown: ["U"], title: "Undo", button: "tools", run: () => editor.undo() },
  ];
}

function choosing({ desk, list }) {
  const arrows = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 };
  const move = ({ key, shiftKey }) =>
    list.move(arrows[key], { byRow: /Up|Down/.test(key), marking: shiftKey });
  const jump = ({ key, shiftKey }) =>
    list.move((key === "Home" ? -1 : 1) * desk.items.length, { marking: shiftKey });
  const mark = () => desk.mark([desk.current], !desk.marked.has(desk.current.key));
  const back = () => dismiss() || (desk.marked.size ? desk.mark(desk.items, false) : showEveryone(desk));
  const nextPerson = ({ key }) => {
    const people = desk.episode.outline.lanes.map(personOfLane);
    if (people.length)
      showPerson(desk, around(people, people.indexOf(desk.filter.person), key === "[" ? -1 : 1));
  };
  const views = Object.keys(VIEWS);
  return [
    {
      keys: Object.keys(arrows),
      shown: ["←", "→", "↑", "↓"],
      title: "Move; with Shift, mark",
      legend: "move",
      repeats: true,
      run: move,
    },
    { keys: ["Home", "End"], title: "First, last", run: jump },
    { keys: ["x"], title: "Mark or unmark", legend: "mark", when: () => desk.position >= 0, run: mark },
    { keys: ["a"], title: "Mark the whole list", run: () => desk.mark(desk.items, true) },
    {
      keys: ["g"],
      title: "All faces of this person",
      legend: "this person",
      when: () => desk.chosen.length > 0,
      run: () => showPerson(desk, personOf(desk.chosen[0])),
    },
    { keys: ["[", "]"], title: "Previous, next character", legend: "character", run: nextPerson },
    {
      keys: ["v"],
      title: "Next list",
      legend: "list",
      run: () => desk.browse(around(views, views.indexOf(desk.view), 1)),
    },
    { keys: ["/"], title: "Search", legend: "search", run: () => byId("search").select() },
    { keys: ["Escape"], shown: ["Esc"], title: "Unmark, or show everyone", run: back },
  ];
}

function watching({ desk, player }) {
  const span = () => desk.current?.turn ?? desk.current?.tracks[0];
  const step = ({ key }) => {
    player.pause();
    player.seek(player.time + (key === "," ? -1 : 1) / desk.episode.result.video.frame_rate);
  };
  const nextFace = () => {
    const tracks = desk.episode.tracksAt(player.time);
    if (tracks.length) desk.pick(around(tracks, tracks.indexOf(span()), 1));
  };
  return [
    {
      keys: [" ", "k"],
      shown: ["Space"],
      title: "Play or pause",
      legend: "play",
      run: () => player.toggle(),
    },
    {
      keys: ["Enter"],
      title: "Play this face or line",
      legend: "play this",
      when: () => Boolean(span()),
      run: () => player.play(span()),
    },
    {
      keys: ["j", "l"],
      title: `${SKIP_SECONDS} s back, forward`,
      legend: "skip",
      repeats: true,
      run: ({ key }) => player.seek(player.time + (/j/i.test(key) ? -1 : 1) * SKIP_SECONDS),
    },
    { keys: [",", "."], title: "One frame back, forward", repeats: true, run: step },
    { keys: ["b"], title: "Next face in the picture", legend: "face in picture", run: nextFace },
  ];
}

/** By the headings under which the help lists them. */
export function commandsFor(parts) {
  return {
    Correct: correcting(parts),
    Choose: choosing(parts),
    Watch: watching(parts),
    Finish: [
      { keys: ["e"], title: "Export…", button: "tools", run: parts.exportResult },
      {
        keys: ["?"],
        title: "Keys",
        button: "tools",
        legend: "all keys",
        run: () => byId("help").showModal(),
      },
    ],
  };
}
