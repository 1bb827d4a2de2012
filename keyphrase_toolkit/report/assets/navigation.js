// Going from one address to another. Each step of the history keeps the reader's place in it.

const STOPS = "a[href], .card, h2, select";
let home = { route: {}, place: null }; // the last view of the whole corpus

function currentPlace() {
  const focused = document.activeElement;
  const holder = focused.parentElement?.closest("main [id]");
  return {
    top: scrollY,
    rankingTop: byId("ranking").scrollTop,
    holder: holder?.id,
    stop: holder && [...holder.querySelectorAll(STOPS)].indexOf(focused),
  };
}

function keepPlace() {
  const [route, place] = [currentRoute(), currentPlace()];
  history.replaceState(place, "");
  if (!isNarrowed(route)) home = { route, place };
}

function returnTo(place) {
  scrollTo(0, place?.top ?? 0);
  byId("ranking").scrollTop = place?.rankingTop ?? 0;
  const before = byId(place?.holder)?.querySelectorAll(STOPS)[place.stop];
  const landmarks = document.querySelectorAll("main h2, .card");
  [before, ...landmarks].find((stop) => stop && isOnScreen(stop))?.focus({ preventScroll: true });
}

function isOnScreen(part) {
  const { top, bottom, height } = part.getBoundingClientRect();
  return height > 0 && bottom > byId("masthead").offsetHeight && top < innerHeight;
}

function goTo(route) {
  keepPlace();
  const address = addressOf(route);
  if (address !== addressOf(currentRoute())) history.pushState(null, "", address);
  showRoute();
}

function goHome() {
  const { route, place } = isNarrowed(currentRoute()) ? home : { route: {} };
  goTo(route);
  returnTo(place);
}

// The link that was followed is gone, so the keyboard needs a new place.
function goToResults(route) {
  goTo(route);
  if (isNarrowed(currentRoute())) scrollTo(0, 0);
  else byId("results").scrollIntoView();
  byId("results-heading").focus({ preventScroll: true });
}

function onClick(event) {
  const followed = event.target.closest("a[href^='#']");
  if (!followed || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (followed.id === "back") return goHome();
  followed.focus({ preventScroll: true });
  const route = Object.fromEntries(new URLSearchParams(followed.getAttribute("href").slice(1)));
  if (!followed.closest("#masthead")) return goToResults(route);
  goTo(route);
  scrollTo(0, 0);
}

function onSearch() {
  const before = currentRoute();
  const route = { ...before, search: byId("search").value, page: 0 };
  // One step of history for a search, and not one for each letter.
  if (before.search) {
    history.replaceState(null, "", addressOf(route));
    showRoute();
  } else {
    goTo(route);
  }
  scrollTo(0, 0);
}

function followHistory() {
  history.scrollRestoration = "manual";
  let waiting;
  addEventListener("scroll", () => {
    clearTimeout(waiting);
    waiting = setTimeout(keepPlace, 150);
  });
  addEventListener("popstate", () => {
    showRoute();
    returnTo(history.state);
  });
  addEventListener("click", onClick);
  if (history.state) returnTo(history.state);
}
