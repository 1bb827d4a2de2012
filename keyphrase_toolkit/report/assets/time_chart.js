// Some documents' share of each period, with its 95% interval. Each point leads to its documents.

const PLOT = { left: 38, top: 8, height: 84, below: 20 };
const MAX_DOTS = 40;

// Wilson's interval.
function intervalOf(count, total) {
  const z = 1.96;
  const reach = z * Math.sqrt((count * (total - count)) / total + z ** 2 / 4);
  return [-reach, reach].map((side) => (count + z ** 2 / 2 + side) / (total + z ** 2));
}

function sharesOverTime(docs) {
  const counts = periods.map(() => 0);
  for (const { period } of docs) if (period) counts[period.number]++;
  return periods.map((period, number) => {
    const [count, total] = [counts[number], period.documents.length];
    const [low, high] = intervalOf(count, total);
    return { period, count, total, share: count / total, low, high };
  });
}

// A round share at or above this one.
function axisEnd(share) {
  const unit = 10 ** Math.floor(Math.log10(share));
  return Math.min(1, [1, 1.5, 2, 3, 4, 5, 6, 8, 10].find((step) => step * unit >= share) * unit);
}

function timeChart(docs, route, width) {
  const points = sharesOverTime(docs);
  // The wide interval of a period with few documents is cut, or it would flatten the line.
  const usual = points.reduce((sum, { total }) => sum + total, 0) / points.length;
  const end = axisEnd(Math.max(...points.map((p) => (2 * p.total >= usual ? p.high : p.share))));
  const [first, last] = [periods[0], periods.at(-1)];
  const [left, right, bottom] = [PLOT.left + 4, width - 4, PLOT.top + PLOT.height];
  const reach = (right - left) / last.number;
  const x = (period) => left + reach * period.number;
  const y = (share) => bottom - PLOT.height * Math.min(1, share / end);
  const line = (name) => points.map((p) => `${x(p.period).toFixed(1)},${y(p[name]).toFixed(1)}`);
  const dots = points.map(({ period, count, total, share }) =>
    drawnLink(
      { ...route, ...toPeriod(period) },
      `${period.label}: ${figure(count)} of ${counted(total, "document")}, ${percent(share)}`,
      shape("rect", {
        class: "target",
        x: x(period) - reach / 2,
        width: reach,
        height: bottom + 4,
      }),
      points.length <= MAX_DOTS && shape("circle", { cx: x(period), cy: y(share), r: 2.5 }),
    ),
  );
  const small = { size: 11, style: "quiet" };
  const parts = [
    [0, end / 2, end].map((share) => [
      shape("path", { class: "rule", d: `M${PLOT.left} ${y(share)}H${width}` }),
      label(percent(share), PLOT.left - 5, y(share) + 4, { ...small, anchor: "end" }),
    ]),
    shape("polygon", {
      class: "band",
      points: [...line("low"), ...line("high").reverse()].join(" "),
    }),
    shape("polyline", { class: "line", points: line("share").join(" ") }),
    label(first.label, PLOT.left, bottom + 16, small),
    label(last.label, width, bottom + 16, { ...small, anchor: "end" }),
    dots,
  ];
  return { parts, height: bottom + PLOT.below };
}
