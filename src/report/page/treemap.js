// Databases, and their tables within them, as rectangles whose areas follow their mappers.

const SMALLEST_TILE = 260; // square pixels; what is smaller joins one tile for the rest
const SMALLEST_DATABASE = 2500;
const HEADING_HEIGHT = 20;

// Lays rows along the shorter side, and closes a row once another item would make its tiles less square.
// `items` are in falling order of `mappers`, which is positive.
function squarify(items, { x, y, width, height }) {
  const scale = (width * height) / sum(items, (item) => item.mappers);
  const placed = [];
  for (let first = 0, end; first < items.length; first = end) {
    const side = Math.min(width, height);
    let area = 0;
    let best = Infinity;
    for (end = first; end < items.length; end++) {
      const next = items[end].mappers * scale;
      const depthSquared = ((area + next) / side) ** 2;
      const aspect = Math.max((items[first].mappers * scale) / depthSquared, depthSquared / next);
      if (aspect > best) break;
      best = aspect;
      area += next;
    }
    const depth = area / side;
    const isColumn = width >= height;
    let along = 0;
    for (const item of items.slice(first, end)) {
      const length = (item.mappers * scale) / depth;
      placed.push([item, isColumn ? { x, y: y + along, width: depth, height: length }
                                  : { x: x + along, y, width: length, height: depth }]);
      along += length;
    }
    if (isColumn) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
  }
  return placed;
}

// Keeps the items big enough to see in `box`, and stands one item with a `rest` count in for the others.
function visible(items, box, smallest) {
  const total = sum(items, (item) => item.mappers);
  const kept = items.filter((item) => (item.mappers / total) * box.width * box.height >= smallest);
  const rest = items.slice(kept.length);
  return rest.length < 2 ? items : [...kept, { rest: rest.length, mappers: sum(rest, (item) => item.mappers) }];
}

const position = ({ x, y, width, height }) => `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
const mostMappersFirst = (a, b) => b.mappers - a.mappers;

function tileLabel(box, name, value) {
  if (box.width < 46 || box.height < 24) return [];
  return [html("b", {}, name), box.height >= 40 && html("span", {}, value)];
}

function restTile(item, box, noun) {
  const name = plural(item.rest, `smaller ${noun}`);
  return html("div", { class: "tile rest", style: position(box), title: `${name}: ${plural(item.mappers, "mapper")}` },
    tileLabel(box, name, count(item.mappers)));
}

function tableTile(table, box) {
  const title = `${table.name}\n${plural(table.mappers, "mapper")}: ${ruleLabel(table.rule)}\n` +
    `${plural(table.files, "file")}, ${bytes(table.bytes)}`;
  const style = `${position(box)};background:var(--${ruleColour(table.rule)})`;
  return html("a", { class: "tile", href: tableAddress(table.name), title, style, tabindex: -1 },
    tileLabel(box, table.name.slice(table.name.indexOf(".") + 1), mappers(table).textContent ?? mappers(table)));
}

function databaseTiles(database, outer) {
  const top = outer.height > 3 * HEADING_HEIGHT && outer.width > 50 ? HEADING_HEIGHT : 0;
  const box = { x: outer.x, y: outer.y + top, width: Math.max(outer.width - 4, 1), height: Math.max(outer.height - top - 4, 1) };
  const tiles = squarify(visible(database.tables, box, SMALLEST_TILE), box)
    .map(([item, place]) => (item.rest ? restTile(item, place, "table") : tableTile(item, place)));
  if (top) {
    tiles.push(html("div", { class: "database", style: position({ ...outer, height: top }) },
      database.name, " ", muted(count(database.mappers))));
  }
  return tiles;
}

function groupByDatabase(tables) {
  const databases = new Map();
  for (const table of tables.filter((each) => each.mappers > 0).sort(mostMappersFirst)) {
    const name = table.name.split(".")[0];
    if (!databases.has(name)) databases.set(name, { name, mappers: 0, tables: [] });
    databases.get(name).mappers += table.mappers;
    databases.get(name).tables.push(table);
  }
  return [...databases.values()].sort(mostMappersFirst);
}

function treemap(container, tables) {
  const databases = groupByDatabase(tables);
  let drawnWidth = 0;
  function draw() {
    const box = { x: 0, y: 0, width: container.clientWidth + 4, height: container.clientHeight + 4 };
    if (box.width === drawnWidth) return;
    drawnWidth = box.width;
    container.replaceChildren(...squarify(visible(databases, box, SMALLEST_DATABASE), box)
      .flatMap(([item, place]) => (item.rest ? restTile(item, place, "database") : databaseTiles(item, place))));
  }
  draw();
  new ResizeObserver(draw).observe(container);
}
