// One document: its marked text, and its phrases beside it.

const OPENING_LENGTH = 3000;
const SIGNS = { hit: "✓", missed: "✕" };
const opened = new Set(); // the long documents that are shown whole

function card(doc, view) {
  const content = { dir: "auto", lang: doc.language };
  const ranges = rangesIn(doc, "text", view);
  const end = wholeCharacters(doc.text, opened.has(doc) ? Infinity : OPENING_LENGTH);
  const made = element(
    "article",
    { class: "card", tabindex: -1, "aria-label": doc.title || doc.id },
    element(
      "div",
      {},
      about(doc, view.terms),
      doc.title && element("h3", content, highlighted(doc.title, rangesIn(doc, "title", view))),
      matchesOutsideText(doc, view.terms),
      excerpts(doc, ranges, view.terms, end),
      element("p", { class: "text", ...content }, highlighted(doc.text, ranges, 0, end)),
      end < doc.text.length && wholeTextButton(doc, view),
    ),
    element("div", { class: "beside" }, phraseLists(doc, view), themeOf(doc)),
  );
  connectMarks(made);
  return made;
}

const withMatches = (text, terms) =>
  highlighted(
    text,
    placesOfTerms(text, terms).map((range) => ({ ...range, term: true })),
  );

function about(doc, terms) {
  const score = scoreOf(doc);
  const hits = score && `${score.hits} of ${counted(score.gold, "gold phrase")}`;
  return element(
    "p",
    { class: "about" },
    element(
      "bdi",
      { class: "id" },
      withMatches(
        doc.id,
        terms.filter((t) => !isInText(doc, t)),
      ),
    ),
    [doc.period, ...doc.groups].map((part) => part && element("bdi", {}, part.label)),
    score && element("span", { class: "hits" }, `${hits}, F1 ${Math.round(score.f1)}`),
  );
}

function themeOf({ theme }) {
  const named = theme && link(toTheme(theme), { class: "theme", dir: "auto" }, theme.label);
  return (
    theme && element("div", {}, element("p", { class: "kind" }, "Theme"), inColour(theme, named))
  );
}

function wholeTextButton(doc, view) {
  const button = element("button", {}, "Show the whole text");
  button.addEventListener("click", () => {
    opened.add(doc);
    const whole = card(doc, view);
    button.closest(".card").replaceWith(whole);
    whole.focus({ preventScroll: true });
  });
  return button;
}

function phraseLists(doc, view) {
  const lists = ["present", "absent", "missed"].map((kind) => {
    const { name, includes } = KINDS.get(kind);
    const items = doc.mentions.flatMap((mention, number) =>
      includes(mention) ? element("li", {}, chip(mention, number, doc, view)) : [],
    );
    const list = element("ul", { class: kind, "aria-label": name }, items);
    return items.length && element("div", {}, element("p", { class: "kind" }, name), list);
  });
  return lists.some(Boolean) ? lists : note("No keyphrases");
}

function chip(mention, number, doc, view) {
  const { phrase, outcome, score, source, term } = mention;
  const notes = [
    outcome && KINDS.get(outcome).name,
    outcome === "missed" && (isPresent(mention) ? "in the text" : "not in the text"),
    source && `source: ${source}`,
  ];
  return link(
    toPhrase(phrase, isPredicted(mention) ? "" : "missed"),
    {
      class: `chip ${outcome ?? "unjudged"}${phrase === view.phrase ? " chosen" : ""}`,
      title: notes.filter(Boolean).join(", ") || null,
      "data-mention": number,
    },
    SIGNS[outcome] && element("span", { role: "img", "aria-label": outcome }, SIGNS[outcome]),
    element("bdi", { lang: doc.language }, withMatches(mention.text, view.terms)),
    term && element("code", {}, withMatches(term, view.terms)),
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
