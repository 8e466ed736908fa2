// The Cypher tab: a read-only query, with its rows as a table and its nodes on the graph.

import { forget, post } from "./api.js";
import { button, byId, counted, element, fill, note } from "./dom.js";
import { current, go } from "./link.js";
import { highlightOf } from "./stage.js";

const MOST_ROWS = 500;
const EXAMPLES = [
  "MATCH (a)-[r]->(b) RETURN a, r, b LIMIT 25",
  "MATCH (n) RETURN n.name AS name, COUNT { (n)--() } AS edges ORDER BY edges DESC LIMIT 10",
];

export function run(query, scope = null) {
  forget("cypher");
  const view = current().view === "focus" ? "focus" : null;
  go({ tab: "cypher", cypher: query || null, scope, node: null, around: [], view });
}

byId("cypher-form").onsubmit = (event) => {
  event.preventDefault();
  run(byId("query").value.trim(), byId("everywhere").checked ? "database" : null);
};
byId("query").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("cypher-form").requestSubmit();
};

export const consolePanel = {
  inputs: { query: "cypher", everywhere: "scope" },

  async load({ domain, cypher, scope }) {
    return cypher && post("cypher", { query: cypher, domain: scope ? null : domain, limit: MOST_ROWS });
  },

  highlight: highlightOf,

  show(result) {
    const examples = EXAMPLES.map((query) => button(query, () => run(query), "example code"));
    fill(byId("cypher-result"), result ? table(result) : [note("For example:"), examples]);
  },
};

function table({ columns, rows, truncated }) {
  return [
    note(`${truncated ? "The first " : ""}${counted(rows.length, "row")}.`),
    grid(columns, rows.map((row) => columns.map((column) => row[column]))),
  ];
}

export function grid(columns, rows) {
  const head = element("tr", {}, columns.map((column) => element("th", {}, column)));
  const body = rows.map((row) => element("tr", {}, row.map(cell)));
  const whole = element("table", {}, element("thead", {}, head), element("tbody", {}, body));
  return element("div", { className: "table", tabIndex: 0 }, whole);
}

function cell(value) {
  const title = value && typeof value === "object" ? JSON.stringify(value) : "";
  return element("td", { className: typeof value, title }, written(value));
}

/** A node or an edge is written as in a pattern. Its properties are in the cell's tooltip. */
function written(value) {
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  if (value?._labels && value.name) return `(${value.name})`;
  if (value?._type) return `[:${value._type}]`;
  return typeof value === "string" ? value : JSON.stringify(value);
}
