// The groups side by side: the phrases that set each apart, and its themes.

const MAX_GROUPS = 24;
const MAX_BARS = 10;
const LEAST_GROUP_WIDTH = 270;

const largestGroups = [...groups]
  .sort((a, b) => b.documents.length - a.documents.length)
  .slice(0, MAX_GROUPS)
  .sort((a, b) => a.number - b.number);

// `barsOf` gives a group's rows. All groups have one scale.
function sideBySide(width, barsOf, ifNone) {
  const bars = new Map(largestGroups.map((group) => [group, barsOf(group).slice(0, MAX_BARS)]));
  const longest = Math.max(...[...bars.values()].flat().flatMap((bar) => [bar.value, bar.other]));
  const least = Math.max(LEAST_GROUP_WIDTH, (width + GAP) / Math.max(2, bars.size) - GAP - 1);
  return inRows(largestGroups, width, least, (group, room) => {
    const detail = counted(group.documents.length, "document");
    const nothing = label(ifNone, 0, 16, { style: "quiet" });
    const { parts, height } = bars.get(group).length
      ? barChart(bars.get(group), room, longest)
      : { parts: nothing, height: BAR_HEIGHT };
    const named = heading({ name: group.label, detail, route: toGroup(group) }, room);
    return { parts: [named, moved(0, HEADING_HEIGHT, parts)], height: HEADING_HEIGHT + height };
  });
}

const comparingBar = (name, route, group, value, other) => ({
  name,
  value,
  other,
  figure: `${percent(value)} vs ${percent(other)}`,
  route: { ...route, ...toGroup(group) },
  description: `${name}: ${percent(value)} of ${group.label}, ${percent(other)} of the others`,
});

const phraseBars = (table, group) =>
  records(table)
    .filter((row) => row.group === group.label)
    .map((row) => {
      const phrase = phraseByKey.get(row.concept);
      return comparingBar(
        phrase.label,
        toPhrase(phrase, "held"),
        group,
        row.share,
        row.other_share,
      );
    });

function themeBars(group) {
  const documents = corpus.documents.filter((d) => d.groups.length && !d.groups.includes(group));
  const bars = themes.map((theme) => {
    const shares = [group, { documents }].map((part) => shareOfTheme(theme, part) || 0);
    return { ...comparingBar(theme.label, toTheme(theme), group, ...shares), theme };
  });
  return bars.filter((bar) => bar.value).sort((a, b) => b.value - a.value);
}

function setUpGroups() {
  if (groups.length > MAX_GROUPS) {
    byId("differences-heading").append(`: the ${MAX_GROUPS} largest of ${figure(groups.length)}`);
  }
  const [header, ...rows] = corpus.tables.differences;
  const panels = [
    ["differences", true, "Nothing beyond chance"],
    ["doubtful-differences", false, "Nothing more"],
  ];
  for (const [id, isSure, nothing] of panels) {
    const table = [header, ...rows.filter((row) => row[header.indexOf("significant")] === isSure)];
    addFigure(id, (width) => sideBySide(width, (group) => phraseBars(table, group), nothing));
    offerTable(id, () => table);
  }
  if (!themes.length) return;
  addFigure("themes-by-group", (width) => sideBySide(width, themeBars, "No theme"));
  offerTable("themes-by-group", () => themeShares(groups));
}
