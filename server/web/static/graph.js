import { colour, size, svg } from "./dom.js";

const width = 220, gap = 64, line = 16, shownOperators = 6, shownLetters = 29;

function clip(label) {
  const text = label.replace(/^Scan \S*\/(?=[^\s*])/, "Scan "); // a file's name says more than its folder
  return text.length > shownLetters ? text.slice(0, shownLetters - 1) + "…" : text;
}

// Puts each stage in the column before its first reader, so that rows flow from left to right.
function layOut(stages) {
  const boxes = stages.map(stage => ({ stage, column: 0, height: 34 + line * Math.min(stage.operators.length, shownOperators) }));
  const writers = new Map(boxes.map(box => [box.stage.writes, box]));
  for (const box of boxes) {
    box.inputs = (box.stage.reads ?? []).map(shuffle => writers.get(shuffle)).filter(Boolean);
    box.column = Math.max(0, ...box.inputs.map(input => input.column + 1));
  }
  for (const box of boxes.toReversed()) {
    const readers = boxes.filter(reader => reader.inputs.includes(box));
    if (readers.length > 0) box.column = Math.min(...readers.map(reader => reader.column)) - 1;
  }
  const filled = [];
  for (const box of boxes) {
    box.x = 1 + box.column * (width + gap);
    box.y = filled[box.column] ?? 1;
    filled[box.column] = box.y + box.height + 14;
  }
  return boxes;
}

function drawEdge(from, to) {
  const x1 = from.x + width, y1 = from.y + 28, y2 = to.y + 28, bend = gap / 2;
  return svg("path", { class: "edge", d: `M${x1} ${y1}C${x1 + bend} ${y1} ${to.x - bend} ${y2} ${to.x - 6} ${y2}H${to.x}m-5 -4l5 4l-5 4` });
}

function drawStage({ stage, x, y, height }) {
  const labels = stage.operators.map(clip);
  if (labels.length > shownOperators) labels.splice(shownOperators - 2, labels.length - shownOperators + 1, "…");
  return svg("g", { class: "stage", transform: `translate(${x} ${y})` },
    svg("title", {}, stage.operators.join("\n")),
    svg("rect", { class: "box", width, height, rx: 6 }),
    svg("rect", { class: colour(stage.id), x: 9, y: 9, width: 10, height: 10, rx: 2 }),
    svg("text", { class: "heading", x: 25, y: 18 }, `Stage ${stage.id}`),
    svg("text", { class: "note", x: width - 9, y: 18, "text-anchor": "end" }, `${stage.tasksDone}/${stage.tasks} tasks`),
    svg("svg", { width: width - 6, height }, labels.map((label, i) => svg("text", { x: 9, y: 38 + line * i }, label))),
    svg("text", { class: "note", x: width + 5, y: 20 }, stage.writes ? size(stage.shuffledBytes) : "result"));
}

export function graph(stages) {
  const boxes = layOut(stages);
  return svg("svg", {
    id: "graph",
    width: Math.max(...boxes.map(box => box.x)) + width + gap,
    height: Math.max(...boxes.map(box => box.y + box.height)) + 2,
  }, boxes.map(box => box.inputs.map(input => drawEdge(input, box))), boxes.map(drawStage));
}
