// Keys beyond Tab and Enter.

const ARROWS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

// Tab passes over a long list of links in one step, and the arrows move inside it.
function makeOneTabStop(holder) {
  const links = [...holder.querySelectorAll("a")];
  links.forEach((link, place) => {
    link.tabIndex = place ? -1 : 0;
    link.addEventListener("focus", () => {
      for (const other of links) other.tabIndex = other === link ? 0 : -1;
    });
    link.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
      event.preventDefault();
      links[place + ARROWS[event.key]]?.focus();
    });
  });
}

function stepThroughCards(step) {
  const cards = [...byId("cards").querySelectorAll(".card")];
  const next = cards[cards.indexOf(document.activeElement.closest(".card")) + step];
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
    location.hash = "";
  } else if (event.key === "Enter" && event.target === byId("search")) {
    byId("results-heading").focus();
  } else if (shortcuts[event.key] && !event.target.matches("input, select")) {
    event.preventDefault();
    shortcuts[event.key]();
  }
}
