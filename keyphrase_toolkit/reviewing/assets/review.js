// The page shows what the server says, and holds nothing but its place in the list.

import { byId, counted, element } from "./elements.js";
import { clearEntry, startEntry, submit } from "./entry.js";
import { pointAt, selectedPhrase, showText } from "./text.js";

let view = { document: null };
let current = 0;
let queue = Promise.resolve();

async function ask(path, body) {
  const write = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, body && { ...write, body: JSON.stringify(body) }).catch(() => {
    throw new Error("kptk does not answer, so this was not saved. Start kptk review again.");
  });
  const answer = await response.json().catch(() => ({ cause: "kptk failed", remedy: "See its terminal" }));
  if (response.ok) return answer;
  throw new Error(`${answer.cause[0].toUpperCase()}${answer.cause.slice(1)}. ${answer.remedy}.`);
}

// Requests go one at a time, in the order of the keys. Resolves to whether this one succeeded.
function send(path, body, then) {
  queue = queue
    .then(() => ask(path, body))
    .then((answer) => {
      byId("fault").textContent = "";
      then(answer);
      return true;
    })
    .catch((error) => {
      byId("fault").textContent = error.message;
      byId("status").textContent = "";
      return false;
    });
  return queue;
}

const isBusy = () => byId("main").ariaBusy === "true";

// Keys are ignored until the answer is shown, since they were meant for a document not yet seen.
async function turn(path, body, message = "") {
  byId("main").ariaBusy = "true";
  await send(path, body, (answer) => show(answer, message));
  byId("main").ariaBusy = "false";
}

function decide({ text, term_id }, verdict, word) {
  const body = { document: view.document.key, text, term_id, verdict };
  return send("decide", body, (answer) => show(answer, `${word} “${text}”. Saved.`));
}

function judge(row, verdict) {
  const phrase = view.document?.phrases[row];
  if (!phrase || isBusy()) return;
  decide(phrase, verdict, { accepted: "Accepted", rejected: "Rejected" }[verdict] ?? "Cleared");
}

function finish(skip) {
  if (!view.document || isBusy()) return;
  turn("finish", { document: view.document.key, skip }, skip ? "Skipped." : "Saved as done.");
}

function undo() {
  if (!isBusy()) turn("undo", {}, "Undone.");
}

async function save() {
  const question = `There is a model at ${view.model} already. Replace it?`;
  if (byId("save").ariaDisabled || (view.replaces_model && !confirm(question))) return;
  byId("save").ariaDisabled = "true";
  byId("saved").textContent = "Training…";
  const isSaved = await send("save", {}, ({ documents, model, notes }) => {
    view.replaces_model = false;
    const use = element("code", {}, `kptk extract INPUT --model ${model}`);
    byId("saved").replaceChildren(`Saved, from ${counted(documents, "document")}. Use it with `, use);
    byId("saved").append(...notes.map((note) => element("p", {}, `Note: ${note}`)));
  });
  if (!isSaved) byId("saved").textContent = byId("fault").textContent;
  byId("save").ariaDisabled = null;
}

function show(answer, message) {
  const doc = answer.document;
  const isNew = doc?.key !== view.document?.key;
  const column = document.activeElement.closest("#phrases button")?.dataset.column;
  view = answer;
  history.replaceState(null, "", doc ? `#${doc.key}` : location.pathname);
  showProgress();
  byId("status").textContent = message;
  byId("undo").ariaDisabled = String(!view.can_undo);
  byId("finished").hidden = Boolean(doc);
  for (const id of ["document", "add", "phrases", "hint", "skip", "done"]) byId(id).hidden = !doc;
  if (!doc) return byId("finished-heading").focus();

  byId("about").textContent = `Document ${doc.id}${doc.done ? ", which is done" : ""}`;
  byId("content").lang = view.language;
  if (view.has_vocabulary) byId("add-label").textContent = "Add a term of the vocabulary";
  showText(doc);
  showPhrases(doc.phrases);
  if (isNew) {
    clearEntry();
    current = Math.max(0, doc.phrases.findIndex((phrase) => !phrase.verdict));
    byId("document").scrollTop = 0;
    scrollTo(0, 0);
  }
  moveTo(current, { focus: isNew || Boolean(column), column: isNew ? 0 : column, reveal: false });
}

// Only changed rows are replaced, since a press that began on a replaced button is lost.
function showPhrases(phrases) {
  const list = byId("phrases");
  phrases.forEach((phrase, row) => {
    const [shown, state] = [list.children[row], JSON.stringify(phrase)];
    if (shown?.state === state) return;
    const made = Object.assign(phraseRow(phrase, row), { state });
    if (shown) shown.replaceWith(made);
    else list.append(made);
  });
  while (list.children.length > phrases.length) list.lastChild.remove();
}

function phraseRow(phrase, row) {
  const button = (verdict, name, sign, column) => {
    const onclick = () => {
      moveTo(row, { column, reveal: false });
      judge(row, phrase.verdict === verdict ? null : verdict);
    };
    const states = { ariaLabel: `${name} ${phrase.text}`, ariaPressed: String(phrase.verdict === verdict) };
    const made = element("button", { ...states, title: name, onclick }, sign);
    made.dataset.column = column;
    return made;
  };
  const notes = [!phrase.suggested && "added", !phrase.spans.length && "not in the text"];
  const note = notes.filter(Boolean).join(", ");
  return element(
    "li",
    { className: phrase.verdict ?? "" },
    element(
      "span",
      { className: "name", onclick: () => moveTo(row) },
      element("bdi", {}, phrase.text),
      note && element("small", {}, note),
    ),
    button("accepted", "Accept", "✓", 0),
    button("rejected", "Reject", "✕", 1),
  );
}

// The list is one row's stops for the Tab key, and the arrows move within it.
function moveTo(row, { focus = true, column = 0, reveal = true } = {}) {
  const rows = [...byId("phrases").children];
  current = Math.max(0, Math.min(row, rows.length - 1));
  rows.forEach((item, other) => {
    item.classList.toggle("current", other === current);
    for (const button of item.querySelectorAll("button")) button.tabIndex = other === current ? 0 : -1;
  });
  const target = rows[current]?.querySelectorAll("button")[column] ?? byId("done");
  if (focus) target.focus({ preventScroll: !reveal });
  pointAt(current, reveal);
}

function showProgress() {
  byId("count").textContent = `${counted(view.done, "document")} done, in ${view.labels}`;
  const bars = Object.entries(view.acceptance).map(([name, { documents, accepted, of }]) => {
    const which = name === "first" ? "First" : "Latest";
    return element(
      "label",
      {},
      documents > 1 ? `${which} ${documents} documents` : `${which} document`,
      element("progress", { max: of, value: accepted }),
      element("b", {}, `${Math.round((100 * accepted) / of)}%`),
    );
  });
  const none = element("p", { className: "quiet" }, "It learns from each document that you finish.");
  byId("acceptance").replaceChildren(...(bars.length ? bars : [none]));
  byId("earlier").replaceChildren(
    ...view.earlier.map(({ key, name, done }) => {
      const link = element("a", { href: `#${key}` }, name, !done && element("small", {}, "not done"));
      return element("li", {}, link);
    }),
  );
}

function judgeAndMove(verdict) {
  judge(current, verdict);
  moveTo(current + 1);
}

const MOVES = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };
const KEYS = {
  a: () => judgeAndMove("accepted"),
  r: () => judgeAndMove("rejected"),
  Delete: () => judge(current, null),
  Backspace: () => judge(current, null),
  d: () => finish(false),
  s: () => finish(true),
  u: undo,
  m: save,
  "/": () => byId("typed").focus(),
};

document.addEventListener("keydown", (event) => {
  // On a keyboard with another alphabet, a key goes by its place.
  const typed = /^[^ -~]$/.test(event.key) ? event.code.replace("Key", "") : event.key;
  const key = typed.length === 1 ? typed.toLowerCase() : typed;
  const isCommand = event.ctrlKey || event.metaKey || event.altKey;
  if (event.target === byId("typed") || isBusy()) return;
  // In the text, the arrows scroll it.
  const isMove = key in MOVES && (key.length === 1 || event.target !== byId("document"));
  let action = isMove ? () => moveTo(current + MOVES[key]) : KEYS[key];
  if (["Enter", "a"].includes(key) && selectedPhrase()) action = submit;
  if (isCommand) action = key === "z" && !event.shiftKey && !event.altKey ? undo : null;
  if (!action) return;
  event.preventDefault();
  if (isMove || !event.repeat) action();
});

byId("content").addEventListener("click", (event) => {
  const rows = event.target.closest("mark")?.dataset.rows;
  if (rows && !selectedPhrase()) moveTo(parseInt(rows), { focus: false, reveal: false });
});
byId("done").onclick = () => finish(false);
byId("skip").onclick = () => finish(true);
byId("undo").onclick = undo;
byId("save").onclick = save;
startEntry({
  complete: (typed) => ask(`terms?${new URLSearchParams({ typed })}`),
  add: (phrase) => !isBusy() && decide(phrase, "accepted", "Added"),
  leave: () => moveTo(current),
  needsTerm: () => view.has_vocabulary,
});

const viewPath = () => `view?${new URLSearchParams({ document: location.hash.slice(1) })}`;
addEventListener("hashchange", () => turn(viewPath()));
// Another tab may have changed this document. Unless it has, a click or a selection is left alone.
addEventListener("focus", () => {
  if (isBusy()) return;
  send(viewPath(), undefined, (answer) => JSON.stringify(answer) !== JSON.stringify(view) && show(answer, ""));
});
turn(viewPath());
