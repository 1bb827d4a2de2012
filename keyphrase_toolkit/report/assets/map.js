// The map: each theme is an island with its name and its phrases, near the themes that are like it.
// Only the browser knows a label's size, so the layout is done here.

const MAX_ISLANDS = 40;
const WIDTH_FOR_EACH_PHRASE = 11;
const ISLAND = { narrowest: 165, widest: 260, padding: 8, gap: 16, line: 16 };
const NAME_FONT = { size: 13, weight: 700 };

function drawMap(width) {
  if (!themes.length) return "The documents have too little in common for themes.";
  // Two islands fit side by side, also on a phone.
  const widest = Math.min(ISLAND.widest, (width - ISLAND.gap) / 2 - 2 * ISLAND.padding - 1);
  const labels = phraseLabels(Math.floor(width / WIDTH_FOR_EACH_PHRASE), widest);
  const islands = themes.slice(0, MAX_ISLANDS).map((theme) => {
    const own = labels.filter((each) => each.theme === theme);
    return { ...corpus.map.themes[theme.number], ...island(theme, own, widest) };
  });
  const placed = spreadOut(islands, width).sort((a, b) => a.theme.number - b.theme.number);
  const height = Math.max(...placed.map((box) => box.top + box.height));
  return { parts: [bridges(placed), placed.map(drawnIsland)], height };
}

// In rows that keep the order of their points, from top to bottom and from left to right.
function spreadOut(islands, width) {
  let top = 0;
  const downward = [...islands].sort((a, b) => a.y - b.y);
  return inLines(downward, width, ISLAND.gap).flatMap((row) => {
    const height = Math.max(...row.map((box) => box.height));
    const spare = width - row.at(-1).left - row.at(-1).width;
    const [across] = inLines(
      row.sort((a, b) => a.x - b.x),
      Infinity,
      ISLAND.gap,
    );
    const middle = top + height / 2;
    top += height + ISLAND.gap;
    return across.map((box) => ({
      ...box,
      left: box.left + spare * box.x,
      top: middle - box.height / 2,
    }));
  });
}

// The commonest phrases that are not in their themes' names, each sized by its documents.
function phraseLabels(most, widest) {
  const kind = countsAbsent() ? "" : "held";
  const shown = (countsAbsent() ? corpus.map.withAbsent : corpus.map.held)
    .map(([phrase, theme]) => ({ phrase: phrases[phrase], theme: themes[theme] }))
    .filter(({ phrase, theme }) => !`, ${theme.label}, `.includes(`, ${phrase.label}, `))
    .slice(0, most);
  const counts = shown.map(({ phrase }) => countOf(phrase, kind) || 1);
  const [least, greatest] = [Math.min(...counts), Math.max(...counts)];
  return shown.map(({ phrase, theme }, row) => {
    const weight = Math.log(counts[row] / least) / (Math.log(greatest / least) || 1);
    const font = { size: Math.round(11 + 4 * weight) };
    const text = shortened(phrase.label, widest - font.size, font);
    const held = countOf(phrase, "held");
    const absent = countOf(phrase, kind) - held;
    const description = `${phrase.label}: in ${counted(held, "text")}${andAbsent(absent)}`;
    const size = { width: textWidth(text, font) + font.size, height: 1.6 * font.size };
    const style = absent > held ? "phrase mostly-absent" : "phrase";
    return { theme, text, font, description, route: toPhrase(phrase, kind), style, ...size };
  });
}

// The pieces in lines of this width, with a gap between them.
function inLines(pieces, room, gap) {
  const lines = [];
  for (const piece of pieces) {
    const last = lines.at(-1)?.at(-1);
    const left = last && last.left + last.width + gap;
    if (last && left + piece.width <= room) lines.at(-1).push({ ...piece, left });
    else lines.push([{ ...piece, left: 0 }]);
  }
  return lines;
}

function island(theme, labels, widest) {
  const { narrowest, padding, line } = ISLAND;
  const area = labels.reduce((sum, each) => sum + each.width * each.height, 0);
  const wanted = Math.min(widest, Math.max(narrowest, 2 * Math.sqrt(area)));
  const room = Math.max(wanted, ...labels.map((each) => each.width));
  const words = theme.label.split(/\s+/).map((word) => {
    const text = shortened(word, room, NAME_FONT);
    return { text, width: textWidth(text, NAME_FONT) };
  });
  const name = inLines(words, room, textWidth(" ", NAME_FONT));
  let top = padding + line * (name.length + 1) + 2;
  const rows = inLines(labels, room, 3).flatMap((row) => {
    const height = Math.max(...row.map((each) => each.height));
    top += height + 3;
    return row.map((each) => ({ ...each, top: top - (height + each.height) / 2 }));
  });
  const used = Math.max(90, ...[...name.flat(), ...rows].map((each) => each.left + each.width));
  return { theme, name, labels: rows, width: used + 2 * padding, height: top + padding };
}

function drawnIsland({ theme, name, labels, left, top, width, height }) {
  const { padding, line } = ISLAND;
  const size = counted(theme.documents.length, "document");
  const lines = name.map((words) => words.map((word) => word.text).join(" "));
  const named = drawnLink(
    toTheme(theme),
    `Theme ${theme.label}: ${size}`,
    shape("rect", { class: "target", width, height: padding + line * (name.length + 1) }),
    lines.map((text, row) => label(text, padding, padding + 12 + line * row, NAME_FONT)),
    label(size, padding, padding + 12 + line * name.length, { size: 11 }),
  );
  named.setAttribute("class", "theme");
  const ground = shape("rect", { class: "island", width, height, rx: 10 });
  return inColour(
    theme,
    moved(left, top, ground, named, moved(padding, 0, labels.map(drawnLabel))),
  );
}

function drawnLabel({ left, top, width, height, text, font, style, route, description }) {
  const made = drawnLink(
    route,
    description,
    shape("rect", { x: left, y: top, width, height, rx: height / 2 }),
    label(text, left + width / 2, top + 0.72 * height, { ...font, anchor: "middle" }),
  );
  made.setAttribute("class", style);
  return made;
}

// A line from each island to those that are most like it.
function bridges(islands) {
  const middle = ({ left, top, width, height }) => `${left + width / 2} ${top + height / 2}`;
  return islands.map((from) =>
    from.links
      .filter((other) => other < islands.length)
      .map((other) =>
        shape("path", { class: "bridge", d: `M${middle(from)}L${middle(islands[other])}` }),
      ),
  );
}
