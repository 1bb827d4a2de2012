// The list of documents, a page at a time, so that their number costs nothing.

const PAGE_SIZE = 20;
const MAX_RELATED = 12;
let listed = [];

const pageCount = () => Math.ceil(listed.length / PAGE_SIZE);
const pageOf = (route) => Math.min(route.page, Math.max(0, pageCount() - 1));

function showResults(route) {
  const selected = select(route);
  const { phrase, terms, outside } = selected;
  listed = selected.docs;
  const page = pageOf(route);
  const shown = listed.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  const elsewhere = outside && `, ${figure(outside)} matching only outside the text`;

  byId("back").hidden = !isNarrowed(route);
  fill(byId("results-heading"), [element("bdi", {}, headingOf(route, selected))]);
  fill(byId("results-count"), [counted(listed.length, "document"), elsewhere]);
  fill(byId("kinds"), kindLinks(route, selected.ofKind));
  if (byId("order")) byId("order").value = ORDERS.has(route.order) ? route.order : "";
  fill(byId("wider"), [widerSearch(route)]);
  fill(byId("related"), isNarrowed(route) ? relatedPhrases(phrase) : []);
  fill(
    byId("cards"),
    shown.map((doc) => card(doc, { phrase, terms })),
  );
  if (!shown.length) fill(byId("cards"), [note("Nothing matches.")]);
  fill(byId("pages"), pageCount() > 1 ? pageLinks(route, page, pageCount()) : []);
  showSpread(route, listed);
}

function headingOf(route, { phrase, terms, filters }) {
  const names = filters.map(({ name, label }) => (name === "theme" ? `Theme: ${label}` : label));
  const named = [phrase?.label ?? route.phrase, ...names].filter(Boolean).join(" · ");
  if (!terms.length) return named || "The corpus";
  return `${named ? `${named}, with` : "Search for"} ${route.search.trim()}`;
}

function kindLinks(route, ofKind) {
  const choice = (name, kind, gold, isInformative) => {
    const isCurrent = kind === route.kind && gold === route.gold;
    const count = (isCurrent || isInformative) && ofKind(kind, gold).length;
    const content = [name, element("small", {}, figure(count))];
    const attributes = { "aria-current": isCurrent || null };
    return (isCurrent || count) && link({ ...route, kind, gold, page: 0 }, attributes, content);
  };
  // Nearly every document has some phrase that is present, or some that is not in the gold.
  const isInformative = (kind) =>
    kind !== "predicted" && (route.phrase || !["held", "present", "extra"].includes(kind));
  return [
    [...KINDS].map(([kind, { name }]) => choice(name, kind, "", isInformative(kind))),
    choice("No hits", "", "none", true),
  ];
}

// Offers the words that begin with those of the search, if they find more.
function widerSearch(route) {
  const search = route.search.replace(/[\p{L}\p{M}]{2}(?=\s|$)/gu, "$&*");
  if (search === route.search || search.includes('"')) return null;
  const count = select({ ...route, search }).docs.length;
  const wider = link({ ...route, search, page: 0 }, {}, element("bdi", {}, search));
  return count > listed.length && ["With longer words too, ", wider, ` finds ${figure(count)}.`];
}

function relatedPhrases(chosen) {
  const others = commonestFirst(documentCounts(listed, "present")).filter(([p]) => p !== chosen);
  const links = others
    .slice(0, MAX_RELATED)
    .filter(([, count]) => count > 1)
    .map(([phrase, count]) => phraseChip(phrase, toPhrase(phrase), count));
  return links.length ? [element("span", {}, "Common here"), links] : [];
}

function pageLinks(route, page, pages) {
  const to = (name, other) =>
    other === page ? element("a", {}, name) : link({ ...route, page: other }, {}, name);
  return [
    to("First", 0),
    to("Previous", Math.max(0, page - 1)),
    element("span", {}, `Page ${figure(page + 1)} of ${figure(pages)}`),
    to("Next", Math.min(pages - 1, page + 1)),
    to("Last", pages - 1),
  ];
}

function documentTable() {
  const texts = (kind) => (doc) =>
    doc.mentions
      .filter(KINDS.get(kind).includes)
      .map((mention) => mention.text)
      .join("; ");
  const columns = [
    ["id", (doc) => doc.id],
    ["title", (doc) => doc.title],
    periods.length && [corpus.over, (doc) => doc.period?.label],
    groups.length && [corpus.by, (doc) => doc.groups.map((group) => group.label).join("; ")],
    themes.length && ["theme", (doc) => doc.theme?.label],
    ["present", texts("present")],
    ["absent", texts("absent")],
    byId("scores") && ["hit", texts("hit")],
    byId("scores") && ["missed", texts("missed")],
    byId("scores") && ["F1", (doc) => scoreOf(doc) && +scoreOf(doc).f1.toFixed(1)],
  ].filter(Boolean);
  return [columns.map(([name]) => name), ...listed.map((doc) => columns.map(([, of]) => of(doc)))];
}

function setUpResults() {
  offerTable("documents", documentTable);
  byId("order")?.addEventListener("change", ({ target }) => {
    goTo({ ...currentRoute(), order: target.value, page: 0 });
  });
}
