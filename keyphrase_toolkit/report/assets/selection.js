// Which documents an address asks for, and in what order.

// The documents with no gold come last in both.
const ORDERS = new Map([
  ["worst", (doc) => scoreOf(doc)?.f1 ?? Number.MAX_VALUE],
  ["best", (doc) => -(scoreOf(doc)?.f1 ?? -1)],
]);

// For each filter of the route, its name and the documents that it lets through.
function filtersOf(route) {
  const doc = corpus.documents[route.document - 1];
  const found = {
    theme: themes[route.theme - 1],
    group: groups.find((group) => group.label === route.group),
    period: periods.find((period) => period.label === route.period),
    document: doc && { label: doc.title || doc.id, documents: [doc] },
  };
  return Object.keys(found)
    .filter((name) => route[name])
    .map((name) => ({ name, label: route[name], documents: [], ...found[name] }));
}

function select(route) {
  const phrase = phraseByKey.get(route.phrase);
  const terms = searchTerms(route.search);
  const filters = filtersOf(route);
  // A theme lists its typical documents first.
  let docs = filters[0]?.documents ?? corpus.documents;
  for (const { documents } of filters.slice(1)) {
    const allowed = new Set(documents);
    docs = docs.filter((doc) => allowed.has(doc));
  }
  const searched = docs.filter((doc) => hasTerms(doc, terms));
  const ofKind = (kind, gold = "") =>
    searched.filter((doc) => {
      if (gold && scoreOf(doc)?.hits !== 0) return false;
      if (route.phrase) return phrasesOf(doc, kind).includes(phrase);
      return !kind || phrasesOf(doc, kind).length;
    });
  const isOutsideText = (doc) => !terms.every((term) => isInText(doc, term));
  docs = ofKind(route.kind, route.gold);
  if (phrase) docs = strongestFirst(docs, phrase);
  const outside = new Set(docs.filter(isOutsideText));
  docs = sortedBy(docs, ORDERS.get(route.order) ?? ((doc) => outside.has(doc)));
  return { docs, phrase, terms, filters, ofKind, outside: outside.size };
}

const sortedBy = (docs, rank) =>
  docs
    .map((doc) => [rank(doc), doc])
    .sort((a, b) => a[0] - b[0])
    .map(([, doc]) => doc);

// First where the phrase is a present keyphrase, by its score; then in the text; then absent.
function strongestFirst(docs, phrase) {
  const mentionIn = (doc) => doc.mentions.find((m) => m.phrase === phrase && isPredicted(m));
  const byScore = sortedBy(docs, (doc) => -(mentionIn(doc)?.score ?? 0));
  return sortedBy(byScore, (doc) => (doc.holds.includes(phrase) ? (mentionIn(doc) ? 0 : 1) : 2));
}
