function drawGrid(parent, { cells }) {
  const board = svg(parent, "svg", { viewBox: `0 0 ${cells[0].length} ${cells.length}`, class: "grid" });
  const values = [...new Set(cells.flat())].sort();
  cells.forEach((row, y) => row.forEach((value, x) => {
    const look = value === "#" ? "block--1" : values.length <= 5 && !".0".includes(value) ? `block-${values.indexOf(value) + 1}` : "";
    svg(board, "rect", { x, y, width: 1, height: 1, class: `cell ${look}` });
    svg(board, "text", { x: x + 0.5, y: y + 0.5, "font-size": Math.min(0.5, 1.4 / value.length) }, value);
  }));
}

// The vertices by their distance from the first, if the edges make a tree.
function levelsOfTree({ first, vertices, edges }) {
  const [levels, seen] = [[[first]], new Set([first])];
  for (const level of levels) {
    const next = level.flatMap((vertex) => edges.flatMap(([a, b]) => (a === vertex ? [b] : b === vertex ? [a] : [])));
    const fresh = next.filter((vertex) => !seen.has(vertex) && seen.add(vertex));
    if (fresh.length) levels.push(fresh);
  }
  return seen.size === vertices && edges.length === vertices - 1 ? levels : null;
}

function drawGraph(parent, graph, levels) {
  const places = new Map();
  for (let nth = 0; nth < graph.vertices; nth++) {
    const angle = (2 * Math.PI * nth) / graph.vertices;
    places.set(graph.first + nth, [50 + 40 * Math.sin(angle), 50 - 40 * Math.cos(angle)]);
  }
  levels?.forEach((level, depth) => level.forEach((vertex, nth) =>
    places.set(vertex, [(100 * (nth + 0.5)) / level.length, (100 * (depth + 0.5)) / levels.length])));
  const [board, radius] = [svg(parent, "svg", { viewBox: "0 0 100 100", class: "graph" }), Math.min(4.5, 45 / graph.vertices + 0.6)];
  const repeats = new Map();
  for (const [from, to, label] of graph.edges) {
    const [[x, y], [u, v], key] = [places.get(from), places.get(to), [from, to].sort().join()];
    repeats.set(key, (repeats.get(key) ?? -1) + 1);
    // Parallel edges bend further and further, and a loop stands above its vertex.
    const [bend, loop] = [0.15 * repeats.get(key) * Math.sign(to - from), from === to ? 3 * radius : 0];
    const [midX, midY] = [(x + u) / 2 + bend * (v - y), (y + v) / 2 - bend * (u - x) - loop];
    const edge = svg(board, "path", { d: `M${x},${y}C${midX - loop},${midY} ${midX + loop},${midY} ${u},${v}`, class: "edge" });
    svg(edge, "title", {}, `${from} ${to} ${label}`);
    if (label) svg(board, "text", { x: (x + u + 6 * midX) / 8, y: (y + v + 6 * midY) / 8, "font-size": 3.5, class: "weight" }, label);
  }
  for (const [vertex, [cx, cy]] of places) {
    svg(board, "circle", { cx, cy, r: radius, class: "cell" });
    svg(board, "text", { x: cx, y: cy, "font-size": radius }, vertex);
  }
}

function showDrawing(drawing) {
  const levels = drawing.kind === "graph" ? levelsOfTree(drawing) : null;
  const section = html(byId("finding"), "figure");
  html(section, "h2", `The input, read as a ${levels ? "tree" : drawing.kind}`);
  (drawing.kind === "grid" ? drawGrid : drawGraph)(section, drawing, levels);
}

function showRepair([caption, old, edited]) {
  html(byId("finding"), "h2", `Repair: ${caption}`);
  const block = html(byId("finding"), "pre", "", "repair");
  html(block, "del", `-${old}`);
  html(block, "ins", `+${edited}`);
}

function showSource(lines) {
  html(byId("finding"), "h2", "The program, shaded by suspicion");
  const list = html(byId("finding"), "ol", "", "source");
  for (const { text, suspicion, why } of lines) {
    const item = html(list, "li", text);
    item.style.background = `rgb(255 80 60 / ${(0.45 * suspicion ** 3).toFixed(2)})`;
    if (why) html(item, "small", why);
  }
}

function showOutput({ label, parts: [before, token, after] }) {
  html(byId("facts"), "dt", label);
  const block = html(byId("facts"), "dd", before, label);
  const mark = html(block, "mark", token || "(the end)");
  block.append(after);
  block.scrollTop = mark.offsetTop - block.offsetTop - 40;
}

function showDialogue(turns) {
  html(byId("finding"), "h2", "The dialogue, up to where it went wrong");
  const list = html(byId("finding"), "ol", "", "dialogue");
  for (const { by, text } of turns) {
    const item = html(list, "li", "", by);
    if (by !== "banrye") html(item, "small", by);
    item.append(text);
  }
  list.scrollTop = list.scrollHeight;
}

function showFinding(page) {
  const outputs = [...page.outputs];
  for (const [label, text] of page.facts) {
    html(byId("facts"), "dt", label === "input" && page.dialogue.length ? "hidden input" : label);
    html(byId("facts"), "dd", text, label);
    if (label === "input") outputs.splice(0).forEach(showOutput);
  }
  outputs.forEach(showOutput);
  if (page.dialogue.length) showDialogue(page.dialogue);
  if (page.drawing) showDrawing(page.drawing);
  if (page.repair) showRepair(page.repair);
  if (page.source.length) showSource(page.source);
}
