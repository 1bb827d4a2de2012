// Search by whole words. Every word or "quoted run" must occur, and * stands for any letters.

// Where no space ends a word, any run of characters matches.
const UNSPACED = `[${["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{scx=${script}}`)
  .join("")}]`;
const LETTER = `(?:(?!${UNSPACED})[\\p{L}\\p{N}\\p{M}])`;
const [isUnspaced, isLetter] = [UNSPACED, LETTER].map((pattern) => {
  const expression = new RegExp(pattern, "u");
  return (character = "") => expression.test(character);
});
const HYPHEN_AT_LINE_END = "(?:-[ \\t\\r]*\\n\\s*)?";
const QUOTES = /["“”„«»「」]/g;

function searchTerms(query) {
  const terms =
    folded(query)
      .replace(QUOTES, '"')
      .match(/"[^"]*"?|[^\s"]+/g) ?? [];
  const bare = (term) => term.replace(/^['(¿¡]+|[')\],;:.!?。、]+$/g, "") || term;
  return terms
    .map((term) => term.replaceAll('"', "").trim())
    .filter(Boolean)
    .map((term) => patternOf(bare(term), true));
}

function patternOf(term, hasWildcards = false) {
  const signs = Array.from(term.replace(/(?<=[^\s-])[\s-]+(?=[^\s-])/g, " ").replace(/\*+/g, "*"));
  const parts = signs.map((sign, place) => {
    const [before, after] = [signs[place - 1], signs[place + 1]];
    if (sign === " ") return isUnspaced(before) || isUnspaced(after) ? "\\s*" : "[\\s-]+";
    if (sign === "*" && hasWildcards && /[\p{L}\p{N}]/u.test(`${before ?? ""}${after ?? ""}`)) {
      return `${before ? "" : `(?<!${LETTER})`}${LETTER}*`;
    }
    let part = sign.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
    // To look behind only after the first letter has matched is many times faster.
    if (!before && isLetter(sign)) part += `(?<!${LETTER}.)`;
    if (isLetter(sign) && isLetter(after)) return part + HYPHEN_AT_LINE_END;
    if (isUnspaced(sign) && isUnspaced(after)) return `${part}\\s*`;
    if (after) return part;
    // Folding parts a kana from its voicing mark, and a Korean syllable from its last letter.
    return part + (isLetter(sign) ? `(?!${LETTER})` : "(?![\\u3099\\u309a\\u1160-\\u11ff])");
  });
  return new RegExp(parts.join(""), "gu");
}

const matches = (term, foldedText) => foldedText.search(term) >= 0;
const namesOf = (mention) => folded(`${mention.text}\0${mention.term ?? ""}`);

function searchable(doc) {
  doc.searchable ??= {
    words: folded(`${doc.title}\0${doc.text}`),
    labels: [folded(doc.id), ...doc.mentions.map(namesOf)].join("\0"),
  };
  return doc.searchable;
}

// A little at a time, while nothing else is to be done, so that the first search is quick too.
function prepareSearch(first = 0) {
  const batch = corpus.documents.slice(first, first + 200);
  batch.forEach(searchable);
  if (batch.length) setTimeout(() => prepareSearch(first + batch.length));
}

const isInText = (doc, term) => matches(term, searchable(doc).words);
const isInLabels = (doc, term) => matches(term, searchable(doc).labels);
const hasTerms = (doc, terms) => terms.every((t) => isInText(doc, t) || isInLabels(doc, t));

function placesOfTerms(text, terms) {
  const plain = terms.length ? folded(text) : "";
  const found = terms.flatMap((term) => [...plain.matchAll(term)]);
  const unfold = found.length && unfolding(text);
  return found.map((match) => unfold(match.index, match.index + match[0].length));
}
