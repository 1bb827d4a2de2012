// A title or a text, cut wherever a phrase begins or ends, since phrases may overlap.

// Offsets count code points, and a string's own indices count UTF-16 units.
function highlighted(doc, field, { phrase, terms }, limit = Infinity) {
  const points = Array.from(doc[field].slice(0, 2 * limit)).slice(0, limit);
  const ranges = placesOfTerms(points, terms).map(([start, end]) => ({ start, end }));
  doc.mentions.forEach((mention, number) => {
    for (const [where, start, end] of mention.spans) {
      if (where === field && start < points.length) ranges.push({ start, end, mention, number });
    }
  });
  return pieces(ranges, points.length).map(({ start, end, covering }) => {
    const text = points.slice(start, end).join("");
    return covering.length ? marked(text, covering, phrase) : text;
  });
}

function pieces(ranges, length) {
  const edges = new Set([0, length]);
  for (const { start, end } of ranges) edges.add(start).add(Math.min(end, length));
  const waiting = [...ranges].sort((a, b) => b.start - a.start);
  const sorted = [...edges].sort((a, b) => a - b);
  let covering = [];
  return sorted.slice(1).map((end, place) => {
    const start = sorted[place];
    covering = covering.filter((range) => range.end > start);
    while (waiting.at(-1)?.start === start) covering.push(waiting.pop());
    return { start, end, covering };
  });
}

function marked(text, covering, chosen) {
  const ranges = covering.filter((range) => range.mention);
  const content = ranges.length < covering.length ? element("b", { class: "found" }, text) : text;
  if (!ranges.length) return content;
  // The shortest phrase is the one that could not be reached anywhere else.
  ranges.sort((a, b) => a.end - a.start - (b.end - b.start));
  const mentions = ranges.map((range) => range.mention);
  const mark = element(
    "mark",
    {
      "data-mentions": ranges.map((range) => range.number).join(" "),
      title: mentions.map((mention) => mention.text).join("\n"),
    },
    content,
  );
  for (const { outcome } of mentions) mark.classList.add(outcome ?? "unjudged");
  mark.classList.toggle("overlap", mentions.filter(isPredicted).length > 1);
  mark.classList.toggle("chosen", mentions.some((mention) => mention.phrase === chosen));
  return mark;
}
