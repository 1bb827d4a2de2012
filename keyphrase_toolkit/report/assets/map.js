// The map of related phrases. Only the browser knows a label's size, so labels are placed here.

const SVG = "http://www.w3.org/2000/svg";
const LABEL_GAP = 4;
const WIDTH_FOR_EACH_LABEL = 12;
const ROOM_FOR_LABELS = 2.6; // the map's area, over theirs

function showMap() {
  const map = byId("map");
  const width = map.clientWidth;
  if (!corpus.map.length) {
    fill(map, [element("p", { class: "quiet" }, "Too few phrases recur for a map.")]);
    return;
  }
  const points = corpus.map.slice(0, Math.floor(width / WIDTH_FOR_EACH_LABEL));
  const labels = mapLabels(points);
  fill(map, labels);
  const sizes = labels.map((label) => ({ width: label.offsetWidth, height: label.offsetHeight }));
  const area = sizes.reduce((sum, size) => sum + size.width * size.height, 0);
  const height = Math.max(400, (ROOM_FOR_LABELS * area) / width);
  const boxes = [];
  points.forEach((point, row) => boxes.push(freeBox(point, sizes[row], boxes, width, height)));
  labels.forEach((label, row) => {
    label.style.left = `${boxes[row].left}px`;
    label.style.top = `${boxes[row].top}px`;
  });
  map.style.height = `${Math.max(height, ...boxes.map((box) => box.top + box.height))}px`;
  map.prepend(mapLines(points, boxes, labels));
  makeOneTabStop(map);
}

function mapLabels(points) {
  const counts = points.map((point) => predictedCounts.get(phrases[point.phrase]));
  const least = counts.at(-1);
  return points.map((point, row) => {
    const phrase = phrases[point.phrase];
    const title = `${phrase.label}: ${counted(counts[row], "document")}`;
    const attributes = { class: `group-${point.group}`, title, dir: "auto" };
    const label = phraseLink(phrase, "", attributes, phrase.label);
    const weight = Math.log(counts[row] / least) / (Math.log(counts[0] / least) || 1);
    label.style.setProperty("--weight", weight);
    return label;
  });
}

// The first free place on a spiral round the point. The map grows downward if it is full.
function freeBox(point, size, taken, width, height) {
  const [right, bottom] = [Math.max(0, width - size.width), height - size.height];
  for (let step = 0; ; step++) {
    const [radius, angle] = [3 * Math.sqrt(step), 2.4 * step];
    const left = Math.min(right, Math.max(0, point.x * right + 1.5 * radius * Math.cos(angle)));
    const top = Math.max(0, point.y * bottom + radius * Math.sin(angle));
    const box = { left, top, ...size };
    const isInside = top <= bottom || radius > height / 2;
    if (isInside && !taken.some((other) => touches(box, other))) return box;
  }
}

const touches = (a, b) =>
  a.left < b.left + b.width + LABEL_GAP &&
  b.left < a.left + a.width + LABEL_GAP &&
  a.top < b.top + b.height + LABEL_GAP &&
  b.top < a.top + a.height + LABEL_GAP;

function mapLines(points, boxes, labels) {
  const drawing = document.createElementNS(SVG, "svg");
  drawing.setAttribute("aria-hidden", "true");
  const middle = ({ left, top, width, height }) => `${left + width / 2} ${top + height / 2}`;
  points.forEach((point, row) => {
    for (const other of point.links.filter((link) => link < points.length)) {
      const line = drawing.appendChild(document.createElementNS(SVG, "path"));
      line.setAttribute("d", `M${middle(boxes[row])}L${middle(boxes[other])}`);
      line.setAttribute("class", `group-${point.group}`);
      lightTogether(labels[row], line, labels[other]);
      lightTogether(labels[other], line, labels[row]);
    }
  });
  return drawing;
}

function lightTogether(label, ...others) {
  const events = { pointerenter: true, focus: true, pointerleave: false, blur: false };
  for (const [type, isOn] of Object.entries(events)) {
    label.addEventListener(type, () => others.forEach((other) => other.classList.toggle("lit", isOn)));
  }
}
