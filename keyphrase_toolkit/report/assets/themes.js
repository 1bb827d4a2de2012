// The themes, each with its phrases and its typical documents.

const OPENING_WORDS = 90;

const phraseChip = (phrase, route, count) =>
  link(
    route,
    { class: "chip" },
    element("bdi", {}, phrase.label),
    element("small", {}, figure(count)),
  );

function themeItem(theme) {
  const size = theme.documents.length;
  const counts = documentCounts(theme.documents, "held");
  const chips = theme.phrases.map((number) => {
    const phrase = phrases[number];
    const route = { ...toPhrase(phrase, "held"), ...toTheme(theme) };
    return element("li", {}, phraseChip(phrase, route, counts.get(phrase) ?? 0));
  });
  const typical = theme.documents.slice(0, theme.typical).map((doc) => {
    const name = doc.title || `${doc.text.slice(0, wholeCharacters(doc.text, OPENING_WORDS))}…`;
    return element("li", {}, link(toDocument(doc), { dir: "auto", lang: doc.language }, name));
  });
  const item = element(
    "li",
    {},
    element("h3", {}, link(toTheme(theme), { class: "theme", dir: "auto" }, theme.label)),
    note(`${counted(size, "document")}, ${percent(size / corpus.documents.length)}`),
    element("ul", { class: "chips", "aria-label": "Its phrases" }, chips),
    element("ul", { class: "typical", "aria-label": "Typical documents" }, typical),
  );
  return inColour(theme, item);
}

// Each theme's share of each period, or of each group.
function themeShares(parts) {
  const row = (theme) => [theme.label, ...parts.map((part) => shareOfTheme(theme, part))];
  return [["theme", ...parts.map((part) => part.label)], ...themes.map(row)];
}

const shareOfTheme = (theme, { documents }) =>
  +(documents.filter((doc) => doc.theme === theme).length / documents.length).toFixed(4);

function setUpThemes() {
  fill(byId("themes"), themes.map(themeItem));
  offerTable("themes", () => corpus.tables.themes);
}
