// Draws the page, and again whenever the address changes.

function showRoute() {
  const route = currentRoute();
  const view = isNarrowed(route) ? null : route.view;
  if (byId("search").value !== route.search) byId("search").value = route.search;
  for (const tab of byId("views").children) {
    const isCurrent = tab.dataset.view === view;
    byId(tab.dataset.view ? `${tab.dataset.view}-view` : "overview").hidden = !isCurrent;
    tab.setAttribute("aria-current", isCurrent);
  }
  byId("results").hidden = Boolean(view);
  if (!view) showResults(route);
  drawFigures();
}

byId("opening").remove();
document.querySelector("main").hidden = false;
showCounts();
setUpRanking();
addFigure("map", drawMap);
if (themes.length) setUpThemes();
if (periods.length) setUpTrends();
if (groups.length) setUpGroups();
setUpSpread();
setUpResults();
// The reader may have begun to type while the page was opening.
if (byId("search").value) onSearch();
else showRoute();
followHistory();
prepareSearch();

addEventListener("resize", drawFigures);
addEventListener("keydown", onKey);
byId("search").addEventListener("input", onSearch);
byId("skip").addEventListener("click", () => {
  if (byId("results").hidden) goTo({});
  byId("results-heading").focus();
});
