// The corpus in figures, and its commonest phrases.

const RANKED = 100;

function showCounts() {
  const count = (kind) => mentionCount(corpus.documents, kind);
  const total = corpus.documents.length;
  const figures = [
    ["documents", figure(total)],
    ["distinct phrases", figure(predictedCounts.size)],
    ["present, on average", figure(count("present") / total)],
    ["absent, on average", figure(count("absent") / total)],
  ];
  const item = ([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value));
  fill(byId("counts"), figures.map(item));
  const kinds = [...KINDS].filter(([kind]) => !kind || count(kind));
  fill(byId("ranking-kind"), kinds.map(([value, { name }]) => element("option", { value }, name)));
}

function showRanking() {
  const kind = byId("ranking-kind").value;
  const counts = kind ? documentCounts(corpus.documents, kind) : predictedCounts;
  const ranked = commonestFirst(counts).slice(0, RANKED);
  const row = ([phrase, count]) => {
    const link = phraseLink(
      phrase,
      kind,
      { title: `${phrase.label}: ${counted(count, "document")}` },
      element("bdi", {}, phrase.label),
      element("span", {}, figure(count)),
    );
    link.style.setProperty("--share", `${(100 * count) / ranked[0][1]}%`);
    return element("li", {}, link);
  };
  fill(byId("ranking"), ranked.map(row));
  makeOneTabStop(byId("ranking"));
}
