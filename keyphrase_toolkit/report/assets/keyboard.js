// Keys beyond Tab and Enter.

const ARROWS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

// Tab passes over a long list of links in one step, and the arrows move inside it.
function makeOneTabStop(holder) {
  const links = [...holder.querySelectorAll("a")];
  let stop = links[0];
  links.forEach((link, place) => {
    link.tabIndex = place ? -1 : 0;
    link.addEventListener("focus", () => {
      stop.tabIndex = -1;
      stop = link;
      stop.tabIndex = 0;
    });
    link.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
      event.preventDefault();
      links[place + ARROWS[event.key]]?.focus();
    });
  });
}

// From the last card of a page to the first of the next, and back.
function stepThroughCards(step) {
  if (byId("results").hidden) return;
  const cards = () => [...byId("cards").querySelectorAll(".card")];
  const current = document.activeElement.closest(".card");
  const page = pageOf(currentRoute()) + step;
  let next = cards()[cards().indexOf(current) + step];
  if (!current || !isOnScreen(current)) {
    next = cards().find(isOnScreen) ?? cards()[0];
  } else if (!next && page >= 0 && page < pageCount()) {
    goTo({ ...currentRoute(), page });
    next = cards().at(step > 0 ? 0 : -1);
  }
  next?.focus({ preventScroll: true });
  next?.scrollIntoView();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const shortcuts = {
    "/": () => byId("search").select(),
    j: () => stepThroughCards(1),
    k: () => stepThroughCards(-1),
  };
  if (event.key === "Escape") {
    event.preventDefault();
    goHome();
  } else if (event.key === "Enter" && event.target === byId("search")) {
    byId("results-heading").focus();
  } else if (shortcuts[event.key] && !event.target.matches("#search, select")) {
    event.preventDefault();
    shortcuts[event.key]();
  }
}
