// A title or a text, cut wherever a phrase or a match begins or ends, since they may overlap.

// Where the mentions stand, and what the view asks for: its search terms and its phrase.
function rangesIn(doc, field, { phrase, terms }) {
  const text = doc[field];
  const indexOf = indicesOfCodePoints(text);
  const ranges = placesOfTerms(text, terms).map((range) => ({ ...range, term: true }));
  doc.mentions.forEach((mention, number) => {
    for (const [where, start, end] of mention.spans) {
      const chosen = mention.phrase === phrase;
      if (where !== field) continue;
      ranges.push({ start: indexOf(start), end: indexOf(end), mention, number, chosen });
    }
  });
  // The page has offsets only for the phrases in a document's list.
  if (
    doc.holds.includes(phrase) &&
    !doc.mentions.some((m) => m.phrase === phrase && isPresent(m))
  ) {
    phrase.patterns ??= [phrase.label, ...(phrase.variants ?? [])].map((s) => patternOf(folded(s)));
    for (const range of placesOfTerms(text, phrase.patterns))
      ranges.push({ ...range, chosen: true });
  }
  return ranges;
}

// Offsets count code points, and a string's own indices count UTF-16 units.
function indicesOfCodePoints(text) {
  if (!/[\ud800-\udbff]/.test(text)) return (offset) => offset;
  const indices = [0];
  for (const point of text) indices.push(indices.at(-1) + point.length);
  return (offset) => indices[offset];
}

function highlighted(text, ranges, from = 0, to = text.length) {
  const inside = ranges.filter(({ start, end }) => start < to && end > from);
  return pieces(inside, from, to).map(({ start, end, covering }) =>
    marked(text.slice(start, end), covering),
  );
}

function pieces(ranges, from, to) {
  const edges = new Set([from, to]);
  for (const { start, end } of ranges) edges.add(Math.max(start, from)).add(Math.min(end, to));
  const waiting = [...ranges].sort((a, b) => b.start - a.start);
  const sorted = [...edges].sort((a, b) => a - b);
  let covering = [];
  return sorted.slice(1).map((end, place) => {
    const start = sorted[place];
    covering = covering.filter((range) => range.end > start);
    while (waiting.at(-1)?.start <= start) covering.push(waiting.pop());
    return { start, end, covering };
  });
}

function marked(text, covering) {
  const content = covering.some(({ term }) => term) ? element("b", { class: "found" }, text) : text;
  const ranges = covering.filter((range) => range.mention);
  const isChosen = covering.some((range) => range.chosen);
  if (!ranges.length && !isChosen) return content;
  // The shortest phrase is the one that could not be reached anywhere else.
  ranges.sort((a, b) => a.end - a.start - (b.end - b.start));
  const mentions = ranges.map((range) => range.mention);
  const mark = element(
    "mark",
    {
      "data-mentions": ranges.map((range) => range.number).join(" "),
      title: mentions.map((mention) => mention.text).join("\n") || null,
    },
    content,
  );
  for (const { outcome } of mentions) mark.classList.add(outcome ?? "unjudged");
  mark.classList.toggle("overlap", mentions.filter(isPredicted).length > 1);
  mark.classList.toggle("chosen", isChosen);
  return mark;
}
