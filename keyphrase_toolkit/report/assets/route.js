// What is shown stands in the address, so that Back works and a view can be bookmarked.

function currentRoute() {
  const given = new URLSearchParams(location.hash.slice(1));
  return {
    phrase: given.get("phrase") ?? "",
    kind: KINDS.has(given.get("kind")) ? given.get("kind") : "",
    search: given.get("search") ?? "",
    page: Math.max(0, Number.parseInt(given.get("page"), 10) || 0),
  };
}

const addressOf = (route) => `#${new URLSearchParams(Object.entries(route).filter(([, v]) => v))}`;

function phraseLink(phrase, kind, attributes, ...children) {
  const href = addressOf({ phrase: phrase.key, kind });
  return element("a", { href, ...attributes }, ...children);
}
