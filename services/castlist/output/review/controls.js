// Commands as keys, buttons, the legend and the help.

import { byId, fill, html } from "./dom.js";

const LETTER_KEYS = "castlist-letter-keys";

export function connectControls(desk, groups) {
  const commands = Object.values(groups).flat();
  const isPossible = (command) => command.when?.() ?? true;

  for (const command of commands.filter(({ button }) => button)) {
    const onclick = (event) => isPossible(command) && command.run(event);
    const button = html(
      "button",
      { "aria-keyshortcuts": command.keys[0], onclick },
      command.title,
      " ",
      keysOf(command, "true"),
    );
    byId(command.button).append(button);
    const dress = () => (button.ariaDisabled = String(!isPossible(command)));
    desk.on("cursor", dress);
    dress();
  }
  fill(
    byId("legend"),
    commands
      .filter(({ legend }) => legend)
      .map((command) => html("span", {}, keysOf(command), command.legend)),
  );
  fill(byId("help-keys"), Object.entries(groups).map(helpSection));

  // Someone who dictates or uses a screen reader needs a way to turn single letters off.
  const letters = byId("letter-keys");
  letters.checked = localStorage.getItem(LETTER_KEYS) !== "false";
  letters.addEventListener("change", () => localStorage.setItem(LETTER_KEYS, letters.checked));

  document.addEventListener("keydown", (event) => {
    const key = keyOf(event);
    if (event.defaultPrevented || isTheControls(event) || (/^\S$/.test(key) && !letters.checked)) return;
    const command = commands.find(({ keys }) => keys.includes(key));
    if (!command) return;
    event.preventDefault();
    if (isPossible(command) && (command.repeats || !event.repeat)) command.run(event);
  });
}

/** Alt is left to the browser, but for the brackets, which many layouts type with AltGr or Option. */
function keyOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const plain = key.length === 1 ? key.toLowerCase() : key;
  if (altKey) return /^[[\]]$/.test(plain) && !metaKey ? plain : null;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${plain}` : plain;
}

/** Whether the focused control has its own use for a key. */
function isTheControls({ target, key }) {
  if (target.closest("dialog")) return true;
  if (target.type === "range") return /^(Arrow|Home|End|Page)/.test(key);
  return target.matches("input") || (target.matches("button") && [" ", "Enter"].includes(key));
}

function keysOf({ keys, shown }, hidden) {
  const written = shown ?? keys.map((key) => (key.length === 1 ? key.toUpperCase() : key));
  return written.map((key) => html("kbd", { "aria-hidden": hidden }, key));
}

function helpSection([heading, commands]) {
  const entry = (command) =>
    html("div", {}, html("dt", {}, keysOf(command)), html("dd", {}, command.help ?? command.title));
  return html("section", {}, html("h3", {}, heading), html("dl", {}, commands.map(entry)));
}
