import { duration, html, note, size, table } from "./dom.js";
import { graph } from "./graph.js";
import { timeline } from "./timeline.js";

const main = document.querySelector("main"), problem = document.querySelector("#problem");

const state = query => html("span", { class: query.state }, query.state);

const queryTable = queries => table(queries, [
  ["Query", "number", query => html("a", { href: `#queries/${query.id}` }, query.id)],
  ["State", "", state],
  ["Started", "", query => new Date(query.start).toLocaleTimeString()],
  ["Time", "number", query => duration(query.seconds)],
  ["Tasks", "number", query => `${query.tasksDone}/${query.tasks}`],
  ["From", "", query => query.source],
  ["SQL", "wide sql", query => html("a", { href: `#queries/${query.id}` }, query.sql)],
]);

function queriesPage(queries) {
  const running = queries.filter(query => query.state === "running"), past = queries.filter(query => query.state !== "running");
  return [
    html("h1", {}, "Running"), running.length > 0 ? queryTable(running) : note("No query is running."),
    html("h1", {}, "Past"), past.length > 0 ? queryTable(past) : note("No query has ended yet."),
  ];
}

function stageTable(stages, attempts) {
  const byStage = Map.groupBy(attempts, task => task.stage);
  const rows = stages.map(stage => {
    const tasks = byStage.get(stage.id) ?? [];
    const times = tasks.filter(task => !task.error && !task.stopped).map(task => task.end - task.start).sort((a, b) => a - b);
    return { ...stage, own: tasks, median: times[(times.length - 1) >> 1], longest: times.at(-1) };
  });
  return table(rows, [
    ["Stage", "number", row => row.id],
    ["Tasks", "number", row => `${row.tasksDone}/${row.tasks}`],
    ["Retries", "number", row => row.own.length - new Set(row.own.map(task => task.partition)).size],
    ["Median task", "number", row => row.median ? duration(row.median) : ""],
    ["Longest", "number", row => row.median ? duration(row.longest) : ""],
    ["Skew", "number", row => row.median ? `${(row.longest / row.median).toFixed(1)}×` : ""],
    ["Shuffled", "number", row => row.writes ? size(row.shuffledBytes) : ""],
    ["Locality", "wide", row => [...Map.groupBy(row.own, task => task.locality)].map(([level, tasks]) => `${tasks.length} ${level}`).join(", ")],
  ]);
}

function queryPage(query) {
  const stages = query.stages ?? [], attempts = query.attempts ?? [];
  return [
    html("h1", {}, `Query ${query.id}`, html("small", {}, state(query), ` · ${duration(query.seconds)} · ${query.source}`)),
    html("pre", {}, query.sql),
    query.error && html("pre", { class: "failed" }, query.error),
    query.cut && note("Only this query's first stages and tasks are shown."),
    stages.length === 0 ? note("This statement has run no stage.") : [
      html("h2", {}, "Stages and shuffles"), html("div", { class: "scroll" }, graph(stages)),
      html("h2", {}, "Tasks by executor"), timeline(attempts, query.seconds, main.clientWidth - 48),
      note("A task has its stage's colour. It is red if it failed, pale if it was stopped, and dashed if it ran away from its data."),
      stageTable(stages, attempts),
    ],
  ];
}

const executorsPage = all => [
  html("h1", {}, "Executors"),
  note(`Tables, caches and queries in this process hold ${size(all.memoryUsed)} of ${size(all.memoryLimit)}.`),
  table(all.executors ?? [], [
    ["Executor", "", executor => executor.leaving ? `${executor.id} (leaving)` : executor.id],
    ["Host", "", executor => executor.host],
    ["Busy slots", "number", executor => `${executor.running}/${executor.slots}`],
    ["Tasks run", "number", executor => executor.finished],
    ["Memory limit", "number", executor => size(executor.memory)],
    ["Cached", "number", executor => size(executor.cachedBytes)],
    ["Tables in the cache", "wide", executor => executor.cached?.map(one => html("div", {}, `${one.table}: ${one.held} of ${one.chunks} chunks`)) ?? ""],
  ]),
];

function route() {
  if (/^#queries\/\d+$/.test(location.hash)) return { path: location.hash.slice(1), page: queryPage, period: 1000 };
  if (location.hash === "#executors") return { path: "executors", page: executorsPage, period: 5000 };
  return { path: "queries", page: queriesPage, period: 1000 };
}

let timer, shown;

async function refresh() {
  const { path, page, period } = route();
  let settled = false;
  try {
    // fetch refuses a relative address when the page's own holds a password.
    const response = await fetch(new URL(`api/${path}`, location.origin + location.pathname));
    const text = await response.text();
    if (path !== route().path) return;
    if (!response.ok) throw new Error(text);
    const answer = JSON.parse(text);
    // Drawing again would drop the reader's selection and scrolling.
    if (shown !== path + text) main.replaceChildren(...page(answer).flat().filter(Boolean));
    shown = path + text;
    settled = page === queryPage && answer.state !== "running";
    problem.textContent = "";
  } catch (error) {
    problem.textContent = error.message;
  }
  clearTimeout(timer);
  if (!settled) timer = setTimeout(refresh, period);
}

for (const event of ["hashchange", "resize"]) addEventListener(event, () => { shown = ""; refresh(); });
refresh();
