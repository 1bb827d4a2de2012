// How the listed documents spread over time and over the groups.

function showSpread(route, docs) {
  const isShown = isNarrowed(route) && docs.length > 1 && !route.period && !route.group;
  byId("spread").hidden = !isShown || !(periods.length || groups.length);
  forgetFigures("over-time", "by-group");
}

function sharesByGroup(docs, among) {
  const counts = groups.map(() => 0);
  for (const doc of docs) for (const group of doc.groups) counts[group.number]++;
  return among.map((group) => {
    const [count, total] = [counts[group.number], group.documents.length];
    return { group, count, total, share: count / total };
  });
}

function groupBar({ group, count, total, share }) {
  return {
    name: group.label,
    value: share,
    figure: percent(share),
    route: { ...currentRoute(), ...toGroup(group), page: 0 },
    description: `${group.label}: ${figure(count)} of ${counted(total, "document")}`,
  };
}

function setUpSpread() {
  const named = (drawn) => ({ subject: byId("results-heading").textContent, ...drawn });
  const table = (name, column, shares) => [
    [column, "documents", "of", "share"],
    ...shares.map((row) => [row[name].label, row.count, row.total, +row.share.toFixed(4)]),
  ];
  if (periods.length) {
    addFigure("over-time", (width) =>
      named(timeChart(listed, { ...currentRoute(), page: 0 }, width)),
    );
    offerTable("over-time", () => table("period", corpus.over, sharesOverTime(listed)));
  }
  if (groups.length) {
    addFigure("by-group", (width) => {
      const shares = sharesByGroup(listed, largestGroups).sort((a, b) => b.share - a.share);
      return named(barChart(shares.map(groupBar), width));
    });
    offerTable("by-group", () => table("group", corpus.by, sharesByGroup(listed, groups)));
  }
}
