// The documents that the address asks for, a page at a time, so that their number costs nothing.

const PAGE_SIZE = 20;
const MAX_RELATED = 12;

function showResults(route) {
  const phrase = route.phrase ? phrases.find(({ key }) => key === route.phrase) : undefined;
  const terms = searchTerms(route.search);
  const searched = corpus.documents.filter((doc) => hasTerms(doc, terms));
  const ofKind = (kind) => {
    const { includes } = KINDS.get(kind);
    const isWanted = (mention) => includes(mention) && (!route.phrase || mention.phrase === phrase);
    return route.phrase || kind ? searched.filter((doc) => doc.mentions.some(isWanted)) : searched;
  };
  const docs = phrase ? bestFirst(ofKind(route.kind), phrase) : ofKind(route.kind);
  const isNarrowed = Boolean(route.phrase || terms.length);
  const pages = Math.ceil(docs.length / PAGE_SIZE);
  const page = Math.min(route.page, Math.max(0, pages - 1));
  const shown = docs.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);

  byId("overview").hidden = isNarrowed;
  byId("back").hidden = !isNarrowed;
  fill(byId("results-heading"), [element("bdi", {}, headingOf(route, phrase, terms))]);
  fill(byId("results-count"), [counted(docs.length, "document")]);
  fill(byId("kinds"), kindLinks(route, ofKind));
  fill(byId("related"), isNarrowed ? relatedPhrases(docs, phrase) : []);
  fill(byId("cards"), shown.map((doc) => card(doc, { phrase, terms })));
  if (!shown.length) fill(byId("cards"), [element("p", { class: "quiet" }, "Nothing matches.")]);
  fill(byId("pages"), pages > 1 ? pageLinks(route, page, pages) : []);
}

function bestFirst(docs, phrase) {
  const scoreIn = (doc) => doc.mentions.find((mention) => mention.phrase === phrase).score ?? 0;
  return docs.sort((a, b) => scoreIn(b) - scoreIn(a));
}

function headingOf(route, phrase, terms) {
  const named = phrase?.label ?? route.phrase;
  if (!terms.length) return named || "The corpus";
  return `${named ? `${named}, with` : "Search for"} ${route.search.trim()}`;
}

function kindLinks(route, ofKind) {
  return [...KINDS].map(([kind, { name }]) => {
    const count = ofKind(kind).length;
    const isCurrent = kind === route.kind;
    // Nearly every document has some phrase that is present, or some that is not in the gold.
    const isInformative = route.phrase || !["present", "extra"].includes(kind);
    const href = addressOf({ ...route, kind, page: 0 });
    const label = [kind || route.phrase ? name : "All", element("small", {}, figure(count))];
    const link = element("a", { href, "aria-current": isCurrent || null }, label);
    return (isCurrent || (count && isInformative)) && link;
  });
}

function relatedPhrases(docs, chosen) {
  const others = commonestFirst(documentCounts(docs)).filter(([phrase]) => phrase !== chosen);
  const links = others
    .slice(0, MAX_RELATED)
    .filter(([, count]) => count > 1)
    .map(([phrase, count]) => {
      const content = [element("bdi", {}, phrase.label), element("small", {}, figure(count))];
      return phraseLink(phrase, "", { class: "chip" }, content);
    });
  return links.length ? [element("span", {}, "Common here"), links] : [];
}

function pageLinks(route, page, pages) {
  const link = (name, to) =>
    element("a", { href: to === page ? null : addressOf({ ...route, page: to }) }, name);
  return [
    link("First", 0),
    link("Previous", Math.max(0, page - 1)),
    element("span", {}, `Page ${figure(page + 1)} of ${figure(pages)}`),
    link("Next", Math.min(pages - 1, page + 1)),
    link("Last", pages - 1),
  ];
}
