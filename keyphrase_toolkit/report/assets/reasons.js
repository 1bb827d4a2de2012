// Why a document is listed, where the opening of its text does not show it.

const CONTEXT = 70;
const MAX_EXCERPTS = 3;

// The nearest index that does not cut a character in two.
function wholeCharacters(text, index) {
  const inside = Math.max(0, Math.min(index, text.length));
  return /[\udc00-\udfff]/.test(text.charAt(inside)) ? inside - 1 : inside;
}

// The first match of each term, and of the phrase, that ends after the opening; then further ones.
function excerpts(doc, ranges, terms, openingEnd) {
  if (openingEnd === doc.text.length) return [];
  const isLate = (range) => range.end > openingEnd;
  const ofEach = [...terms.map((t) => placesOfTerms(doc.text, [t])), ranges.filter((r) => r.chosen)]
    .map((found) => found.filter(isLate))
    .filter((found) => found.length);
  const chosen = [];
  for (const range of [...ofEach.map((found) => found[0]), ...ofEach.flat()]) {
    if (chosen.length >= Math.max(MAX_EXCERPTS, ofEach.length)) break;
    const isShown = ({ start, end }) =>
      range.start >= start - CONTEXT && range.end <= end + CONTEXT;
    if (!chosen.some(isShown)) chosen.push(range);
  }
  return chosen
    .sort((a, b) => a.start - b.start)
    .map(({ start, end }) => {
      const [from, to] = [start - CONTEXT, end + CONTEXT].map((i) => wholeCharacters(doc.text, i));
      const content = ["… ", highlighted(doc.text, ranges, from, to), to < doc.text.length && " …"];
      return element("p", { class: "excerpt", dir: "auto", lang: doc.language }, content);
    });
}

// What matches the terms that are in neither the title nor the text.
function matchesOutsideText(doc, terms) {
  const places = terms
    .filter((term) => !isInText(doc, term))
    .map((term) => {
      const mention = doc.mentions.find((each) => matches(term, namesOf(each)));
      if (!mention) return "its id";
      const kind = isPredicted(mention) ? (isPresent(mention) ? "present" : "absent") : "gold";
      return `the ${kind} phrase “${mention.text}”`;
    });
  const said = `No match in the text. Found in ${[...new Set(places)].join(", and in ")}`;
  return places.length && element("p", { class: "reason" }, said);
}
