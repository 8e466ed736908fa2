// Rows as a table that sorts by any column, under a chart if they are groups and numbers.

import { chartOf } from "./chart.js";
import { button, element, fill } from "./dom.js";
import { isNumber, toJson } from "./json.js";

const alphabet = new Intl.Collator(undefined, { numeric: true });

/** It sorts `table.rows` in place, so that what is taken away has the order that shows. */
export function sortable(table) {
  const { columns, rows } = table;
  const [body, chart] = [element("tbody"), element("div")];
  const heads = columns.map((name, column) => {
    const className = rows.some((row) => isNumber(row[column])) ? "number" : "";
    return element("th", { className, scope: "col" }, button(name, () => sortBy(column), "plain"));
  });

  function sortBy(column) {
    const sign = heads[column].ariaSort === "ascending" ? -1 : 1;
    for (const head of heads) head.ariaSort = null;
    heads[column].ariaSort = sign > 0 ? "ascending" : "descending";
    const isMissing = (row) => row[column] === null;
    rows.sort((a, b) => isMissing(a) - isMissing(b) || sign * compared(a[column], b[column]));
    paint();
  }

  function paint() {
    fill(body, rows.map((row) => element("tr", {}, row.map(cell))));
    fill(chart, chartOf(table, written));
  }

  paint();
  const whole = element("table", {}, element("thead", {}, element("tr", {}, heads)), body);
  return [chart, element("div", { className: "table", tabIndex: 0 }, whole)];
}

function compared(a, b) {
  if (isNumber(a) && isNumber(b)) return (a > b) - (a < b);
  return isNumber(b) - isNumber(a) || alphabet.compare(written(a), written(b));
}

function cell(value) {
  const title = value && typeof value === "object" ? toJson(value) : "";
  const className = isNumber(value) ? "number" : value === null ? "missing" : "";
  return element("td", { className, title }, written(value));
}

/** A node or an edge is written as in a pattern. Its properties are in the cell's tooltip. */
function written(value) {
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  if (value?._labels && value.name) return `(${value.name})`;
  if (value?._type) return `[:${value._type}]`;
  return typeof value === "string" ? value : toJson(value);
}
