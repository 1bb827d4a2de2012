// What is shown stands in the address, so that Back works and a view can be bookmarked.

const FILTERS = ["phrase", "theme", "group", "period", "document"];

function currentRoute() {
  const given = new URLSearchParams(location.hash.slice(1));
  const names = [...FILTERS, "search", "view", "kind", "gold", "order"];
  const route = Object.fromEntries(names.map((name) => [name, given.get(name) ?? ""]));
  if (!KINDS.has(route.kind)) route.kind = "";
  if (!byId(`${route.view}-view`)) route.view = "";
  return { ...route, page: Math.max(0, Number.parseInt(given.get("page"), 10) || 0) };
}

// Whether only a list of documents is shown, and none of the views of the whole corpus.
const isNarrowed = (route) => FILTERS.some((name) => route[name]) || Boolean(route.search.trim());

const addressOf = (route) => `#${new URLSearchParams(Object.entries(route).filter(([, v]) => v))}`;

const toPhrase = (phrase, kind = "") => ({ phrase: phrase.key, kind });
const toTheme = (theme) => ({ theme: theme.number + 1 });
const toGroup = (group) => ({ group: group.label });
const toPeriod = (period) => ({ period: period.label });
const toDocument = (doc) => ({ document: doc.number + 1 });

const link = (route, attributes, ...children) =>
  element("a", { href: addressOf(route), ...attributes }, ...children);
