// The document's text: its highlights, and what the user selects in it.

import { byId, element } from "./elements.js";

// Phrases may overlap, so a field is cut wherever one begins or ends. Offsets count code points.
export function showText(doc) {
  for (const field of ["title", "text"]) {
    const points = Array.from(doc[field]);
    const edges = new Map([[points.length, []]]);
    doc.phrases.forEach(({ spans }, row) => {
      for (const [, ...ends] of spans.filter(([where]) => where === field)) {
        for (const edge of ends) edges.set(edge, [...(edges.get(edge) ?? []), row]);
      }
    });
    const pieces = new DocumentFragment();
    const open = new Set();
    let start = 0;
    for (const end of [...edges.keys()].sort((a, b) => a - b)) {
      const text = points.slice(start, end).join("");
      pieces.append(open.size ? marked(text, [...open], doc.phrases) : text);
      for (const row of edges.get(end)) open.delete(row) || open.add(row);
      start = end;
    }
    byId(field).replaceChildren(pieces);
    byId(field).hidden = !points.length;
  }
}

function marked(text, rows, phrases) {
  const verdicts = rows.map((row) => phrases[row].verdict ?? "open");
  const className = ["accepted", "open", "rejected"].find((kind) => verdicts.includes(kind));
  const mark = element("mark", { className }, text);
  mark.dataset.rows = rows.sort((a, b) => phrases[a].text.length - phrases[b].text.length).join(" ");
  return mark;
}

// Underlines a phrase. With `reveal`, the text scrolls to it, and the page stays where it is.
export function pointAt(row, reveal) {
  const box = byId("document");
  for (const mark of box.querySelectorAll("mark")) {
    mark.classList.toggle("current", mark.dataset.rows.split(" ").includes(String(row)));
  }
  const frame = box.getBoundingClientRect();
  const places = [...box.querySelectorAll(".current")].map((mark) => mark.getBoundingClientRect());
  const isSeen = places.some(({ top, bottom }) => top >= frame.top && bottom <= frame.bottom);
  if (reveal && places.length && !isSeen) box.scrollTop += places[0].top - frame.top - frame.height / 3;
}

// Chinese puts no spaces between words, so there a selection is not widened.
const LETTER = String.raw`(?:(?!\p{sc=Han})[\p{L}\p{N}\p{M}])`;
const [HEAD, TAIL] = [new RegExp(`^${LETTER}+`, "u"), new RegExp(`${LETTER}+$`, "u")];

// Returns the selected text, widened to whole words and without the marks at its ends.
export function selectedPhrase() {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.rangeCount) return "";
  const range = selection.getRangeAt(0);
  const field = [byId("title"), byId("text")].find((node) => node.contains(range.startContainer));
  if (!field) return "";
  const before = new Range();
  before.setStart(field, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const [whole, start] = [field.textContent, before.toString().length];
  let text = whole.slice(start, start + range.toString().length);
  const [left, right] = [whole.slice(0, start).slice(-40), whole.slice(start + text.length)];
  if (HEAD.test(text)) text = (left.match(TAIL)?.[0] ?? "") + text;
  if (TAIL.test(text.slice(-2))) text += right.match(HEAD)?.[0] ?? "";
  return text.slice(0, 300).replace(/\s+/g, " ").replace(/^[ ,;:"“]+|^\. |[ .,;:!?"”]+$/g, "");
}
