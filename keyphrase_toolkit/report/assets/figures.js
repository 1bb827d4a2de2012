// What all figures share. Each is an SVG, drawn when it comes into view, at the width that it has.

const GAP = 24;
const figures = new Map();

// `draw` takes the width and gives { parts, height }, with a `subject` if the panel's heading does
// not say all; or a sentence, if there is nothing to draw.
function addFigure(id, draw) {
  figures.set(id, { draw, width: 0 });
  offerFigure(id);
}

function drawFigures() {
  for (const [id, known] of figures) {
    const width = byId(id).clientWidth;
    if (!width || width === known.width) continue;
    known.width = width;
    const drawn = known.draw(width);
    const name = [drawn.subject, byId(`${id}-heading`).textContent].filter(Boolean).join(" · ");
    const frame = { width, height: drawn.height, role: "group", "aria-label": name };
    fill(byId(id), [drawn.parts ? shape("svg", frame, drawn.parts) : note(drawn)]);
    byId(`${id}-svg`).hidden = !drawn.parts;
    makeOneTabStop(byId(id));
  }
}

function forgetFigures(...ids) {
  for (const id of ids) if (figures.has(id)) figures.get(id).width = 0;
}

// Several small figures in rows. `draw` takes an item and a width, and gives { parts, height }.
function inRows(items, width, leastWidth, draw) {
  const columns = Math.max(1, Math.floor((width + GAP) / (leastWidth + GAP)));
  const step = (width + GAP) / columns;
  const parts = [];
  let [top, bottom] = [0, -GAP];
  items.forEach((item, place) => {
    if (place % columns === 0) top = bottom + GAP;
    const drawn = draw(item, step - GAP);
    bottom = Math.max(bottom, top + drawn.height);
    parts.push(moved((place % columns) * step, top, drawn.parts));
  });
  return { parts, height: bottom };
}

const moved = (x, y, ...parts) => shape("g", { transform: `translate(${x} ${y})` }, parts);

const drawnLink = (route, description, ...parts) =>
  shape("a", { href: addressOf(route) }, shape("title", {}, description), parts);

// Hues a golden angle apart differ well, however many themes there are.
function inColour(theme, part) {
  part.style.setProperty("--hue", (220 + 137.5 * (theme?.number ?? 0)) % 360);
  return part;
}

const ruler = document.createElement("canvas").getContext("2d");
const FONT_FAMILY = getComputedStyle(document.body).fontFamily;

function textWidth(text, { size = 13, weight = 400 } = {}) {
  ruler.font = `${weight} ${size}px ${FONT_FAMILY}`;
  return ruler.measureText(text).width;
}

function shortened(text, room, font) {
  const points = Array.from(text.replace(/\s+/g, " ").slice(0, 300));
  if (textWidth(points.join(""), font) <= room) return points.join("");
  while (points.length && textWidth(`${points.join("")}…`, font) > room) points.pop();
  return `${points.join("").trimEnd()}…`;
}

function label(text, x, y, { room = Infinity, size = 13, weight = 400, anchor, style } = {}) {
  const place = { x, y, "font-size": size, "font-weight": weight, "text-anchor": anchor };
  return shape("text", { ...place, class: style }, shortened(text, room, { size, weight }));
}

const HEADING_HEIGHT = 42;

// The name of a small figure, which leads to its documents, and a line under it.
function heading({ name, detail, route }, width) {
  const named = label(name, 0, 15, { room: width, size: 14, weight: 600, style: "name" });
  const line = label(detail, 0, 32, { room: width, size: 12, style: "quiet" });
  return [drawnLink(route, `${name}: ${detail}`, named), line];
}
