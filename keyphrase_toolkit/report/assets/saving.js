// Saving a table as CSV and a figure as SVG, with the user's text still text in both.

const PAINT = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-opacity",
  "stroke-width",
  "stroke-dasharray",
];
const TYPE = ["font-family", "font-size", "font-weight"];
const NOT_IN_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const MARGIN = 12;
const CAPTION_HEIGHT = 30;

function save(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  // A spreadsheet would run these as formulas.
  const text = /^\s*[=+\-@]/.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}

// Without the byte order mark, Excel does not read UTF-8.
const asCsv = (rows) => `\ufeff${rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("")}`;

// Under its name, in the light scheme, with its styles as attributes and no links, so that any
// editor opens it.
function asSvg(drawing) {
  const name = drawing.getAttribute("aria-label");
  const [room, tall] = ["width", "height"].map((side) => +drawing.getAttribute(side));
  const caption = label(name, 0, 15 - CAPTION_HEIGHT, { room, size: 15, weight: 700 });
  drawing.prepend(caption);
  document.documentElement.classList.add("light");
  const parts = [...drawing.children].map(standalone);
  document.documentElement.classList.remove("light");
  caption.remove();
  const [width, height] = [room + 2 * MARGIN, tall + CAPTION_HEIGHT + 2 * MARGIN];
  const whole = shape(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}` },
    shape("title", {}, name),
    shape("rect", { width, height, fill: "white" }),
    moved(MARGIN, MARGIN + CAPTION_HEIGHT, parts),
  );
  return new XMLSerializer().serializeToString(whole).replace(NOT_IN_XML, "\ufffd");
}

function standalone(part) {
  if (part.nodeType === Node.TEXT_NODE) return part.data;
  if (part.matches(".target")) return null;
  const tag = part.localName === "a" ? "g" : part.localName;
  const isKept = ({ name }) => !/^(aria-.*|class|href|role|style|tabindex)$/.test(name);
  const attributes = [...part.attributes].filter(isKept).map(({ name, value }) => [name, value]);
  const style = getComputedStyle(part);
  const styled = { g: [], title: [], text: ["fill", ...TYPE] }[tag] ?? PAINT;
  for (const name of styled) attributes.push([name, style.getPropertyValue(name)]);
  return shape(tag, Object.fromEntries(attributes), [...part.childNodes].map(standalone));
}

// The panel's buttons. `rows` gives the table, with its header first.
function offerTable(id, rows) {
  byId(`${id}-csv`).addEventListener("click", () => save(`${id}.csv`, "text/csv", asCsv(rows())));
}

function offerFigure(id) {
  byId(`${id}-svg`).addEventListener("click", () => {
    save(`${id}.svg`, "image/svg+xml", asSvg(byId(id).querySelector("svg")));
  });
}
