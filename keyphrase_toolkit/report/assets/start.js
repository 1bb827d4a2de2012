// Draws the page, and again whenever the address changes.

function onNavigation() {
  const route = currentRoute();
  byId("search").value = route.search;
  showResults(route);
  // The link that was followed is gone, so the keyboard needs a new place.
  const isAtTop = byId("overview").hidden || !(route.page || route.kind);
  byId("results-heading").focus({ preventScroll: true });
  if (isAtTop) scrollTo(0, 0);
  else byId("results").scrollIntoView();
}

function onSearch() {
  const route = { ...currentRoute(), search: byId("search").value, page: 0 };
  // One step of history for a search, and not one for each letter.
  history[currentRoute().search ? "replaceState" : "pushState"](null, "", addressOf(route));
  showResults(route);
  scrollTo(0, 0);
}

function redrawMapOnResize() {
  let drawnWidth = 0;
  const redraw = () => {
    const width = byId("map").clientWidth;
    if (width && width !== drawnWidth) {
      drawnWidth = width;
      showMap();
    }
  };
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(byId("map"));
  redraw();
}

byId("opening").remove();
document.querySelector("main").hidden = false;
showCounts();
showRanking();
// The reader may have begun to type while the page was opening.
byId("search").value ||= currentRoute().search;
showResults({ ...currentRoute(), search: byId("search").value });
redrawMapOnResize();
prepareSearch();

addEventListener("hashchange", onNavigation);
addEventListener("keydown", onKey);
byId("search").addEventListener("input", onSearch);
byId("ranking-kind").addEventListener("change", showRanking);
byId("skip").addEventListener("click", () => byId("results-heading").focus());
