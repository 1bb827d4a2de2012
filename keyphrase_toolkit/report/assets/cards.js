// One document: its marked text, and its phrases beside it.

const OPENING_LENGTH = 3000;
const SIGNS = { hit: "✓", missed: "✕" };

function card(doc, view) {
  const content = { dir: "auto", lang: corpus.language };
  const text = element("p", { class: "text", ...content });
  const isLong = Array.from(doc.text.slice(0, 2 * OPENING_LENGTH + 1)).length > OPENING_LENGTH;
  fill(text, highlighted(doc, "text", view, OPENING_LENGTH));
  const made = element(
    "article",
    { class: "card", tabindex: -1, "aria-label": doc.title || doc.id },
    element(
      "div",
      {},
      element("p", { class: "about" }, element("bdi", { class: "id" }, doc.id), hitCount(doc)),
      doc.title && element("h3", content, highlighted(doc, "title", view)),
      text,
      isLong && wholeTextButton(() => fill(text, highlighted(doc, "text", view))),
    ),
    element("div", { class: "beside" }, phraseLists(doc, view.phrase)),
  );
  connectMarks(made);
  return made;
}

function hitCount(doc) {
  const hits = mentionCount([doc], "hit");
  const gold = hits + mentionCount([doc], "missed");
  return gold && element("span", { class: "hits" }, `${hits} of ${counted(gold, "gold phrase")}`);
}

function wholeTextButton(show) {
  const button = element("button", {}, "Show the whole text");
  button.addEventListener("click", () => {
    show();
    button.closest(".card").focus({ preventScroll: true });
    button.remove();
  });
  return button;
}

function phraseLists(doc, chosen) {
  const lists = ["present", "absent", "missed"].map((kind) => {
    const { name, includes } = KINDS.get(kind);
    const items = doc.mentions.flatMap((mention, number) =>
      includes(mention) ? element("li", {}, chip(mention, number, chosen)) : [],
    );
    const list = element("ul", { class: kind, "aria-label": name }, items);
    return items.length && element("div", {}, element("h4", {}, name), list);
  });
  return lists.some(Boolean) ? lists : element("p", { class: "quiet" }, "No keyphrases");
}

function chip(mention, number, chosen) {
  const { phrase, outcome, score, source, term } = mention;
  const notes = [
    outcome && KINDS.get(outcome).name,
    outcome === "missed" && (isPresent(mention) ? "in the text" : "not in the text"),
    source && `source: ${source}`,
  ];
  return phraseLink(
    phrase,
    isPredicted(mention) ? "" : "missed",
    {
      class: `chip ${outcome ?? "unjudged"}${phrase === chosen ? " chosen" : ""}`,
      title: notes.filter(Boolean).join(", ") || null,
      "data-mention": number,
    },
    SIGNS[outcome] && element("span", { role: "img", "aria-label": outcome }, SIGNS[outcome]),
    element("bdi", {}, mention.text),
    term && element("code", {}, term),
    score !== undefined && element("small", {}, score.toFixed(2)),
  );
}

// Pointing at a phrase lights its places, and a click on a place follows the phrase.
function connectMarks(made) {
  const light = (number) => {
    for (const mark of made.querySelectorAll("mark")) {
      mark.classList.toggle("lit", mark.dataset.mentions.split(" ").includes(number));
    }
  };
  for (const type of ["pointerover", "focusin"]) {
    made.addEventListener(type, ({ target }) => light(target.closest(".chip")?.dataset.mention));
  }
  for (const type of ["pointerleave", "focusout"]) made.addEventListener(type, () => light());
  made.addEventListener("click", ({ target }) => {
    const number = target.closest("mark")?.dataset.mentions.split(" ")[0];
    if (number && getSelection().isCollapsed) {
      made.querySelector(`[data-mention="${number}"]`).click();
    }
  });
}
