"use strict";
const byId = (id) => document.getElementById(id);

function html(parent, tag, text, className) {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text ?? "";
  if (className) element.className = className;
  return element;
}

function svg(parent, tag, attributes, text) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text ?? "";
  return element;
}

// Row 1 is the innermost ring, and column 1 starts at twelve o'clock.
function ringCell(row, column, rows, columns) {
  const hole = Math.min(22, 50 / (rows + 1) + columns / 3);
  const width = (49 - hole) / rows;
  const [inner, outer] = [hole + row * width, hole + (row + 1) * width];
  const at = (radius, part) => {
    const angle = ((column + part) / columns) * 2 * Math.PI;
    return [50 + radius * Math.sin(angle), 50 - radius * Math.cos(angle)];
  };
  const middle = (inner + outer) / 2;
  return {
    path: `M${at(outer, 0)}A${outer},${outer} 0 0 1 ${at(outer, 1)}L${at(inner, 1)}A${inner},${inner} 0 0 0 ${at(inner, 0)}Z`,
    centre: at(middle, 0.5),
    font: Math.min(6, width * 0.36, (middle * 2.2) / columns),
  };
}

function tileCell(row, column, rows) {
  const size = 98 / Math.max(rows, 3);
  const [x, y, side] = [1 + (column + 0.05) * size, 1 + (row + 0.05) * size, size * 0.9];
  return { path: `M${x},${y}h${side}v${side}h${-side}Z`, centre: [x + side / 2, y + side / 2], font: size * 0.36 };
}

const LAYOUTS = {
  rings: {
    cell: ringCell,
    classes: { "~": "turned", "*": "matched", "+": "rose", "-": "dropped" },
    signs: { "*": "×", "+": "↑", "-": "↓" },
    paint: () => "",
    label: String,
    legend: "Row 1 is the innermost ring; columns run clockwise from the top. Blue turned, × matched, ↑ rose, ↓ dropped.",
  },
  tiles: {
    cell: tileCell,
    classes: { "*": "chosen", "@": "chosen", "?": "rival" },
    signs: { "@": "★", v: "↓" },
    paint: (block) => `block-${block}`,
    label: (block) => ({ "-1": "", 0: "R" })[block] ?? String(block),
    legend: "R is a rainbow. A heavy outline is the chosen group, ★ its reference block, a dashed one the runner-up; ↓ fell.",
  },
};

function drawBoard(parent, layout, frame, other) {
  const board = svg(parent, "svg", { viewBox: "0 0 100 100", role: "img", "aria-label": frame.note });
  const rainbow = svg(board, "linearGradient", { id: "rainbow", x2: 1, y2: 1 });
  ["#ff8a80", "#ffe57f", "#b9f6ca", "#80d8ff", "#ea80fc"].forEach((colour, index) =>
    svg(rainbow, "stop", { offset: index / 4, "stop-color": colour }));
  const differing = [];
  frame.cells.forEach((cells, row) => cells.forEach((value, column) => {
    const mark = frame.marks[row][column];
    const { path, centre: [x, y], font } = layout.cell(row, column, frame.cells.length, cells.length);
    const look = value === null ? "empty" : `${layout.paint(value)} ${layout.classes[mark] ?? ""}`;
    const shape = svg(board, "path", { d: path, class: `cell ${look}` });
    svg(shape, "title", {}, `row ${row + 1}, column ${column + 1}: ${value ?? "nothing"}`);
    if (value !== null && font > 0.9) {
      svg(board, "text", { x, y, "font-size": font }, layout.label(value) + (layout.signs[mark] ?? ""));
    }
    if (other && other.cells[row]?.[column] !== value) differing.push(path);
  }));
  for (const path of differing) svg(board, "path", { d: path, class: "differs" });
}

function drawRun(trace, step, heading, className, other) {
  const section = html(byId("runs"), "section", "", className);
  const over = step >= trace.frames.length;
  const frame = trace.frames[Math.min(step, trace.frames.length - 1)];
  html(section, "h2", heading + (over ? "the end" : frame.title));
  html(section, "p", over ? trace.ending : `${frame.note} (${frame.tally})`);
  if (!frame) return;
  const shown = over ? { ...frame, marks: frame.marks.map(() => "") } : frame;
  drawBoard(section, LAYOUTS[trace.layout], shown, other?.frames[Math.min(step, other.frames.length - 1)]);
}

function play({ right, mistaken, parts_at: partsAt }) {
  const last = Math.max(right.frames.length, mistaken?.frames.length ?? 0);
  let step = 0;
  const show = (wanted) => {
    step = Math.max(0, Math.min(last, wanted));
    byId("slider").value = step;
    byId("place").textContent = `${step + 1} / ${last + 1}`;
    byId("runs").replaceChildren();
    if (!mistaken || step < partsAt) return drawRun(right, step, mistaken ? "Both runs: " : "", "");
    drawRun(right, step, "By the rules: ", "right");
    drawRun(mistaken, step, "With the mistake: ", "mistaken", right);
  };
  byId("player").hidden = false;
  byId("slider").max = last;
  byId("legend").textContent = LAYOUTS[right.layout].legend + (mistaken ? " A red outline differs from the right run." : "");
  byId("keys").textContent = `Keys: ← → step, Home, End${mistaken ? ", P to where the runs part" : ""}.`;
  byId("slider").oninput = (event) => show(Number(event.target.value));
  byId("back").onclick = () => show(step - 1);
  byId("forward").onclick = () => show(step + 1);
  document.onkeydown = (event) => {
    const wanted = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: last, KeyP: partsAt }[event.code];
    if (wanted == null || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(wanted);
  };
  show(partsAt ?? 0);
}
