// Bars with their names on them. Each row is { name, value, figure, route, description }, and may
// have a further `extra` length, a thin bar of `other` under it to compare with, and a `theme`.

const BAR_HEIGHT = 24;

function barChart(rows, width, longest = Math.max(...rows.map((r) => r.value + (r.extra ?? 0)))) {
  const length = (value) => (width * value) / (longest || 1);
  const step = BAR_HEIGHT + (rows.some((row) => row.other !== undefined) ? 9 : 3);
  const parts = rows.map((row, place) => {
    const bar = (style, x, value, y = 0, height = BAR_HEIGHT) =>
      value > 0 && shape("rect", { class: style, x, y, width: length(value), height, rx: 3 });
    const room = width - textWidth(row.figure) - 22;
    const drawn = drawnLink(
      row.route,
      row.description,
      shape("rect", { class: "target", width, height: BAR_HEIGHT }),
      bar(row.theme ? "bar tinted" : "bar", 0, row.value),
      bar("extra", length(row.value), row.extra),
      bar("other", 0, row.other, BAR_HEIGHT + 1, 3),
      label(row.name, 7, 16.5, { room }),
      label(row.figure, width - 7, 16.5, { anchor: "end", style: "quiet" }),
    );
    return moved(0, place * step, inColour(row.theme, drawn));
  });
  return { parts, height: rows.length * step };
}
