// The box in which a phrase is added, with its list of completions.

import { byId, element } from "./elements.js";
import { selectedPhrase } from "./text.js";

const [input, list] = [byId("typed"), byId("offers")];
let offers = [];
let active = -1;
let asked = Promise.resolve();
let page;

// `needsTerm` tells whether only a vocabulary's terms are taken. `add` resolves to false if refused.
export function startEntry({ complete, add, leave, needsTerm }) {
  page = { complete, add, needsTerm };
  input.addEventListener("input", offer);
  input.addEventListener("blur", () => show([]));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || event.key === "Escape")) return;
    event.preventDefault();
    if (!offers.length) leave();
    else if (step) choose(Math.max(-1, Math.min(active + step, offers.length - 1)));
    else show([]);
  });
  byId("add").addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  // The box keeps the focus, or the list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  document.addEventListener("selectionchange", () => {
    if (document.activeElement === input) return;
    const phrase = selectedPhrase();
    if (!phrase) show([]);
    if (!phrase || phrase === input.value) return;
    input.value = phrase;
    if (page.needsTerm()) offer();
  });
}

export function clearEntry() {
  input.value = "";
  show([]);
}

export async function submit() {
  const text = input.value.trim();
  if (!text) return input.focus();
  if (page.needsTerm()) await asked;
  await take(offers[active] ?? { text });
}

// The box is free for the next phrase at once, and gets its text back if this one is refused.
async function take(phrase) {
  const typed = input.value;
  clearEntry();
  if (document.activeElement !== input) getSelection().removeAllRanges();
  if (!(await page.add(phrase))) input.value ||= typed;
}

function offer() {
  const typed = input.value;
  choose(-1);
  const found = typed.trim() ? page.complete(typed).catch(() => []) : Promise.resolve([]);
  asked = found.then((terms) => input.value === typed && show(terms));
}

function show(terms) {
  offers = terms;
  list.replaceChildren(
    ...terms.map((term, place) =>
      element(
        "li",
        { id: `offer-${place}`, role: "option", onclick: () => take(term) },
        element("bdi", {}, term.text),
        term.name !== term.text && element("small", {}, `for ${term.name}`),
        page.needsTerm() && term.term_id !== term.text && element("small", {}, shortId(term)),
      ),
    ),
  );
  list.hidden = !terms.length;
  input.ariaExpanded = String(!list.hidden);
  choose(terms.length && page.needsTerm() ? 0 : -1);
}

function choose(place) {
  active = place;
  [...list.children].forEach((item, other) => (item.ariaSelected = String(other === place)));
  if (place < 0) input.removeAttribute("aria-activedescendant");
  else input.setAttribute("aria-activedescendant", `offer-${place}`);
}

const shortId = (term) => term.term_id.split(/[/#]/).findLast(Boolean);
