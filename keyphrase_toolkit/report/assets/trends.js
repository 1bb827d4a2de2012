// The phrases that rise and fall, and each theme over time.

const MAX_CHARTS = 12;
const LEAST_CHART_WIDTH = 250;

function namedChart({ docs, theme, ...name }, width) {
  const { parts, height } = timeChart(docs, name.route, width);
  const chart = inColour(theme, moved(0, HEADING_HEIGHT, parts));
  return { parts: [heading(name, width), chart], height: HEADING_HEIGHT + height };
}

function phraseTrend(row) {
  const phrase = phraseByKey.get(row.concept);
  const change = `${percent(row.early_share)} early, ${percent(row.late_share)} late`;
  const detail = `${change}, ${counted(row.documents, "document")}`;
  return { name: phrase.label, detail, route: toPhrase(phrase, "held"), docs: holdersOf(phrase) };
}

function themeTrend(theme) {
  const detail = `${counted(theme.documents.length, "document")}, ${theme.trend || "no clear trend"}`;
  return { name: theme.label, detail, route: toTheme(theme), docs: theme.documents, theme };
}

function setUpTrends() {
  const [header, ...rows] = corpus.tables.trends;
  const panels = [
    ["rising", "rising", "No phrase rises by more than chance would explain."],
    ["falling", "falling", "No phrase falls by more than chance would explain."],
    ["doubtful-trends", "", "No other phrase recurs enough to be tested."],
  ];
  for (const [id, trend, nothing] of panels) {
    const table = [header, ...rows.filter((row) => row[header.indexOf("trend")] === trend)];
    const found = records(table);
    if (found.length > MAX_CHARTS) {
      byId(`${id}-heading`).append(`: the surest ${MAX_CHARTS} of ${figure(found.length)}`);
    }
    addFigure(id, (width) =>
      found.length
        ? inRows(found.slice(0, MAX_CHARTS).map(phraseTrend), width, LEAST_CHART_WIDTH, namedChart)
        : nothing,
    );
    offerTable(id, () => table);
    byId(`${id}-csv`).hidden = !found.length;
  }
  if (!themes.length) return;
  addFigure("themes-over-time", (width) =>
    inRows(themes.map(themeTrend), width, LEAST_CHART_WIDTH, namedChart),
  );
  offerTable("themes-over-time", () => themeShares(periods));
}
