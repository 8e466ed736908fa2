// The Cypher tab: a read-only query, with its rows as a table and its nodes on the graph.

import { forget, post } from "./api.js";
import { button, byId, counted, fill, note } from "./dom.js";
import { current, go, viewForResult } from "./link.js";
import { highlightOf } from "./stage.js";
import { sortable } from "./table.js";
import { downloadButton, takeaway } from "./takeaway.js";

const MOST_ROWS = 500;
const EXAMPLES = [
  "MATCH (a)-[r]->(b) RETURN a, r, b LIMIT 25",
  "MATCH (n) RETURN n.name AS name, COUNT { (n)--() } AS edges ORDER BY edges DESC LIMIT 10",
];

export function run(query, scope = null) {
  forget("cypher");
  go({ tab: "cypher", cypher: query || null, scope, node: null, around: [], view: viewForResult() });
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
    fill(byId("cypher-result"), result ? rowsOf(result) : [note("For example:"), examples]);
  },
};

function rowsOf(result) {
  const { columns, truncated } = result;
  const table = { columns, rows: result.rows.map((row) => columns.map((column) => row[column])) };
  const buttons = takeaway("query", { table, json: result.rows });
  buttons.append(downloadButton("Cypher", "query", "cypher", () => `${current().cypher}\n`));
  return [note(`${truncated ? "The first " : ""}${counted(table.rows.length, "row")}.`), buttons, sortable(table)];
}
