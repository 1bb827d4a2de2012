// Search without regard to case or accents. Every word, or "quoted run", must occur.

const folded = (text) =>
  text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("ς", "σ");

function searchTerms(query) {
  const terms = folded(query).match(/["“”][^"“”]*["“”]?|[^\s"“”]+/g) ?? [];
  return terms.map((term) => term.replace(/["“”]/g, "").trim()).filter(Boolean);
}

function searchable(doc) {
  if (doc.searchable === undefined) {
    const named = doc.mentions.map((mention) => `${mention.text}\n${mention.term ?? ""}`);
    doc.searchable = folded([doc.id, doc.title, doc.text, ...named].join("\n"));
  }
  return doc.searchable;
}

// A little at a time, while nothing else is to be done, so that the first search is quick too.
function prepareSearch(first = 0) {
  const batch = corpus.documents.slice(first, first + 200);
  batch.forEach(searchable);
  if (batch.length) setTimeout(() => prepareSearch(first + batch.length));
}

const hasTerms = (doc, terms) => terms.every((term) => searchable(doc).includes(term));

// As [start, end] among the code points, though folding changes their number.
function placesOfTerms(points, terms) {
  if (!terms.length) return [];
  const pieces = points.map(folded);
  const owners = pieces.flatMap((piece, place) => Array(piece.length).fill(place));
  const text = pieces.join("");
  const places = [];
  for (const term of terms) {
    for (let at = text.indexOf(term); at >= 0; at = text.indexOf(term, at + term.length)) {
      let end = owners[at + term.length - 1] + 1;
      while (pieces[end] === "") end++; // an accent stays with its letter
      places.push([owners[at], end]);
    }
  }
  return places;
}
