import { colour, duration, svg } from "./dom.js";

const left = 130, lane = 20, top = 20;

// Deals an executor's tasks into as many lanes as ran at once.
function lanes(tasks) {
  const dealt = [];
  for (const task of tasks.toSorted((a, b) => a.start - b.start)) {
    const free = dealt.find(tasks => tasks.at(-1).end <= task.start);
    if (free) free.push(task); else dealt.push([task]);
  }
  return dealt;
}

function ticks(seconds) {
  const unit = 10 ** Math.floor(Math.log10(seconds / 8));
  const step = unit * [1, 2, 5, 10].find(times => seconds / (unit * times) <= 10);
  return Array.from({ length: Math.floor(seconds / step) + 1 }, (_, i) => i * step);
}

function drawTask(task, x, y) {
  const kinds = [colour(task.stage), task.error && "failed", task.stopped && "stopped", task.locality === "non-local" && "remote"];
  const words = [`Stage ${task.stage}, partition ${task.partition}`, duration(task.end - task.start), task.locality, task.stopped && "stopped", task.error];
  return svg("rect", {
    class: ["task", ...kinds.filter(Boolean)].join(" "),
    x: x(task.start), y, width: Math.max(x(task.end) - x(task.start), 2), height: lane - 4, rx: 2,
  }, svg("title", {}, words.filter(Boolean).join("\n")));
}

export function timeline(tasks, seconds, width) {
  seconds = Math.max(seconds, ...tasks.map(task => task.end));
  const x = time => left + time / seconds * (width - left - 30);
  const executors = [...Map.groupBy(tasks, task => task.executor)].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const rows = [];
  let y = top;
  for (const [executor, own] of executors) {
    rows.push(svg("svg", { y, width: left - 8, height: lane }, svg("text", { y: 13 }, `Executor ${executor}`, svg("title", {}, executor))));
    for (const tasks of lanes(own)) {
      rows.push(tasks.map(task => drawTask(task, x, y)));
      y += lane;
    }
    y += 6;
  }
  return svg("svg", { id: "timeline", width, height: y }, ticks(seconds).map(time => [
    svg("line", { class: "grid", x1: x(time), x2: x(time), y1: top - 4, y2: y }),
    svg("text", { class: "note", x: x(time), y: 11, "text-anchor": "middle" }, duration(time)),
  ]), rows);
}
