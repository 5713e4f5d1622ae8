// The dialog in which the editor types or chooses one thing: a name, or a format.

import { byId, fill, html } from "./dom.js";
import { folded } from "./words.js";

const SHOWN_CHOICES = 50;

/**
 * Resolves to the chosen `value`, or to null. A choice is {value, title, note, picture}, where `picture` makes a node.
 * With `typedNote`, what is typed is a choice too, and that function says what it would mean.
 */
export function pick({ title, hint, choices = [], text = "", typedNote }) {
  const [dialog, input, listbox] = ["picker", "picker-text", "picker-choices"].map(byId);
  let [shown, active, chosen] = [[], 0, null];

  function offer() {
    const typed = input.value.trim().replace(/\s+/g, " ");
    const wanted = folded(typed);
    const rank = (choice) =>
      folded(choice.title) === wanted ? 0 : folded(choice.title).startsWith(wanted) ? 1 : 2;
    shown = choices
      .filter((choice) => folded(choice.title).includes(wanted))
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, SHOWN_CHOICES);
    if (typedNote && typed && !shown.some((choice) => choice.title.toLowerCase() === typed.toLowerCase())) {
      shown.push({ value: typed, title: typed, note: typedNote(typed) });
    }
    const option = (choice, index) =>
      html(
        "div",
        { role: "option", id: `choice-${index}`, onclick: () => accept(index) },
        choice.picture?.(),
        html("bdi", {}, choice.title),
        html("small", {}, choice.note),
      );
    fill(listbox, shown.map(option));
    activate(0);
  }

  function activate(index) {
    active = index;
    [...listbox.children].forEach((option, own) => (option.ariaSelected = String(own === index)));
    listbox.children[index]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", shown.length ? `choice-${index}` : "");
  }

  function accept(index) {
    if (!shown[index]) return;
    chosen = shown[index].value;
    dialog.close();
  }

  input.oninput = offer;
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !shown.length || event.isComposing) return;
    event.preventDefault();
    activate((active + step + shown.length) % shown.length);
  };
  input.form.onsubmit = (event) => (event.preventDefault(), accept(active));
  byId("picker-cancel").onclick = () => dialog.close();

  fill(byId("picker-title"), title);
  fill(byId("picker-hint"), hint);
  input.value = text;
  dialog.showModal();
  input.select();
  offer();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(chosen), { once: true }));
}
