// The corpus in figures, and its commonest phrases.

const RANKED = 100;

const countsAbsent = () => byId("count-absent").checked;

function showCounts() {
  const total = corpus.documents.length;
  const sum = (kind) => corpus.documents.reduce((n, doc) => n + phrasesOf(doc, kind).length, 0);
  const shown = [
    ["documents", figure(total)],
    ["distinct present phrases", figure(corpusCounts("present").size)],
    ["present, on average", figure(sum("present") / total)],
    ["absent, on average", figure(sum("absent") / total)],
  ];
  const item = ([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value));
  fill(byId("counts"), shown.map(item));
}

// The kinds that the switch adds absent phrases to, and the kind that each then is.
const WITH_ABSENT = { present: "predicted", held: "" };

function rankedRows(kind) {
  const whole = (countsAbsent() ? WITH_ABSENT[kind] : null) ?? kind;
  // Among all that the texts hold, an everyday word is left out, unless it is mostly absent.
  const isListed = ([phrase, count]) =>
    kind !== "held" || !phrase.everyday || count >= 2 * countOf(phrase, kind);
  const ranked = commonestFirst(corpusCounts(whole)).filter(isListed).slice(0, RANKED);
  return ranked.map(([phrase, count]) => {
    const value = countOf(phrase, kind);
    const extra = count - value;
    return {
      name: phrase.label,
      value,
      extra,
      figure: extra ? `${figure(value)} + ${figure(extra)} absent` : figure(value),
      route: toPhrase(phrase, whole),
      description: `${phrase.label}: ${counted(value, "document")}${andAbsent(extra)}`,
    };
  });
}

const andAbsent = (count) => (count ? `, and absent in ${figure(count)}` : "");

function phraseTable() {
  const columns = { held: "documents", present: "as_keyphrase", absent: "only_suggested" };
  if (byId("scores"))
    Object.assign(columns, { hit: "hit", extra: "not_in_gold", missed: "missed" });
  const kinds = Object.keys(columns);
  const rows = phrases.map((phrase) => [phrase.label, ...kinds.map((k) => countOf(phrase, k))]);
  rows.sort((a, b) => b[2] - a[2] || b[1] - a[1] || b[3] - a[3]);
  return [["phrase", ...Object.values(columns)], ...rows];
}

function setUpRanking() {
  const choice = byId("ranking-kind");
  const isUsed = (kind) => corpus.documents.some((doc) => phrasesOf(doc, kind).length);
  const kinds = ["present", ...["held", "absent", "hit", "extra", "missed"].filter(isUsed)];
  fill(
    choice,
    kinds.map((value) => element("option", { value }, KINDS.get(value).name)),
  );
  byId("absent-switch").hidden = !isUsed("absent");
  addFigure("ranking", (width) => {
    const rows = rankedRows(choice.value);
    const subject = KINDS.get(choice.value).name;
    return rows.length ? { subject, ...barChart(rows, width) } : "No phrase is in its text.";
  });
  offerTable("ranking", phraseTable);
  const redraw = (...ids) => {
    forgetFigures(...ids);
    drawFigures();
  };
  choice.addEventListener("change", () => redraw("ranking"));
  byId("count-absent").addEventListener("change", () => redraw("ranking", "map"));
}
