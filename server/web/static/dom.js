// Every node on the page is made here. Strings become text nodes, so SQL and data are never read as markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter(child => child !== false));
  return node;
}

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Each column is [heading, class, what to show of a row].
export const table = (rows, columns) =>
  html("table", {},
    html("tr", {}, columns.map(([heading, kind]) => html("th", { class: kind === "number" ? kind : "" }, heading))),
    rows.map(row => html("tr", {}, columns.map(([, kind, cell]) => html("td", { class: kind }, cell(row))))));

export const note = text => html("p", { class: "note" }, text);

export const colour = stage => `c${(stage - 1) % 8}`;

const rounded = number => Number(number.toPrecision(3));

export function duration(seconds) {
  if (seconds < 1) return `${rounded(seconds * 1000)} ms`;
  return seconds < 120 ? `${rounded(seconds)} s` : `${rounded(seconds / 60)} min`;
}

export function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${rounded(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}
