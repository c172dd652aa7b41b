// The histogram and the trend line.

const PLOT = { width: 580, height: 200, left: 68, right: 572, top: 8, bottom: 176 };

// The start and step of four equal steps that cover `least` to `most` in round multiples of `unit`.
function axis(least, most, unit = 1) {
  for (let power = unit; ; power *= 10) {
    for (const step of [1, 1.5, 2, 2.5, 4, 5].map((factor) => factor * power).filter((size) => size % unit === 0)) {
      const start = Math.floor(least / step) * step;
      if (start + 4 * step >= most) return { start, step };
    }
  }
}

// Draws the horizontal rules, and then whatever `marks` makes with the vertical scale.
function chart(label, { start, step }, format, marks) {
  const y = (value) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * (value - start)) / (4 * step);
  const rules = [0, 1, 2, 3, 4].map((i) => start + i * step).map((value) => [
    svg("line", { class: "rule", x1: PLOT.left, x2: PLOT.right, y1: y(value), y2: y(value) }),
    svg("text", { x: PLOT.left - 8, y: y(value) + 4, "text-anchor": "end" }, format(value)),
  ]);
  return svg("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": label }, rules, marks(y));
}

const axisLabel = (x, anchor, text) => svg("text", { x, y: PLOT.bottom + 18, "text-anchor": anchor }, text);

// `classes` holds {start, files, bytes}, in rising order of start.
function histogram(classes) {
  const first = classes.findIndex((size) => size.files > 0);
  if (first < 0) return muted("There are no files.");
  const shown = classes.slice(Math.max(first - 1, 0), classes.findLastIndex((size) => size.files > 0) + 2);
  const series = [["files", "blue"], ["bytes", "teal"]].map(([key, colour]) => {
    const total = sum(shown, (size) => size[key]) || 1;
    return { key, colour, share: (size) => (100 * size[key]) / total };
  });
  const scale = axis(0, largest(series, ({ share }) => largest(shown, share)));
  const slot = (PLOT.right - PLOT.left) / shown.length;
  const width = Math.min(slot * 0.36, 32);
  const bars = (y) => shown.map((size, i) => {
    const middle = PLOT.left + slot * (i + 0.5);
    return svg("g", {},
      svg("title", {}, `From ${bytes(size.start)}: ${plural(size.files, "file")}, ${bytes(size.bytes)}`),
      series.map(({ colour, share }, side) => {
        const height = size.files ? Math.max(PLOT.bottom - y(share(size)), 1) : 0;
        const x = middle + (side ? 1 : -width - 1);
        return svg("rect", { x, y: PLOT.bottom - height, width, height, rx: 2, fill: `var(--${colour})` });
      }),
      axisLabel(middle, "middle", bytes(size.start).replace(/ (.)iB/, "$1")));
  });
  return html("div", {},
    chart("File sizes", scale, (value) => `${value}%`, bars),
    html("ul", { class: "legend" }, series.map(({ key, colour }) => legendItem(colour, key))));
}

// `points` holds {time, value}, oldest first. A null value breaks the line.
function trendLine(label, points, isBytes = false) {
  const most = largest(points, (point) => point.value);
  const least = points.reduce((low, point) => Math.min(low, point.value ?? low), most);
  const power = isBytes ? Math.floor(Math.log2(Math.max(most / 100, 1)) / 10) : 0;
  const format = (value) => (isBytes ? `${count(value / 1024 ** power)} ${BYTE_UNITS[power]}` : count(value));
  const start = points[0].time;
  const span = points.at(-1).time - start;
  const x = (point) => PLOT.left + 6 + ((PLOT.right - PLOT.left - 12) * (point.time - start)) / (span || 1);
  const runs = [[]];
  for (const point of points) {
    if (point.value == null) runs.push([]);
    else runs.at(-1).push(point);
  }
  const date = (point) => (span < 2 * 86400e3 ? moment(point.time) : moment(point.time).slice(0, 10));
  const marks = (y) => runs.filter((run) => run.length).map((run) => {
    const path = run.map((point) => `${x(point)},${y(point.value)}`).join(" ");
    return svg("g", {},
      svg("polyline", { class: "line", points: path }),
      run.map((point) => svg("circle", { cx: x(point), cy: y(point.value), r: points.length > 45 ? 1.5 : 3 },
        svg("title", {}, `${moment(point.time)}: ${(isBytes ? bytes : count)(point.value)}`))));
  }).concat(axisLabel(PLOT.left, "start", date(points[0])), axisLabel(PLOT.right, "end", date(points.at(-1))));
  return chart(label, axis(least, most, 1024 ** power), format, marks);
}
