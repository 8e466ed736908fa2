// A bar for each row of a table that has groups and a number.

import { element } from "./dom.js";
import { isNumber } from "./json.js";

const MOST_BARS = 25;
const KEY_COLUMN = /(?:^|[^a-zA-Z])(?:id|Id|ID)$|[a-z](?:Id|ID)$/;

/** Null for any other table. `written(value)` gives a cell's text. */
export function chartOf({ columns, rows }, written) {
  const measure = columns.findLastIndex((name, column) => isMeasure(name, rows.map((row) => row[column])));
  if (measure < 0 || columns.length < 2 || rows.length < 2) return null;
  const names = groupNames(rows, measure, written);
  if (!names) return null;
  const values = rows.map((row) => Number(row[measure]));
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const share = (value) => `${(100 * value) / (high - low || 1)}%`;
  const bars = values.slice(0, MOST_BARS).map((value, row) => {
    const bar = element("span", { className: "bar" });
    Object.assign(bar.style, { marginLeft: share(Math.min(0, value) - low), width: share(Math.abs(value)) });
    const figure = rows[row][measure]?.toLocaleString("en", Math.abs(value) < 1 ? { maximumSignificantDigits: 3 } : {});
    return [element("span", { title: names[row] }, names[row]), element("span", {}, bar), element("small", {}, figure)];
  });
  const cut = rows.length > MOST_BARS && `, in the first ${MOST_BARS} rows`;
  return element(
    "figure",
    { className: "chart" },
    element("figcaption", { className: "note" }, columns[measure], cut),
    element("div", { ariaHidden: true }, bars),
  );
}

/** Keys and years are numbers too, but a bar from zero says nothing about them. */
function isMeasure(name, cells) {
  const values = cells.filter((value) => value !== null);
  const isYear = (value) => Number.isInteger(value) && value >= 1500 && value <= 2100;
  return values.length > 0 && values.every(isNumber) && !KEY_COLUMN.test(name) && !values.every(isYear);
}

/** The first column or two beside the measure, if they tell the rows apart. */
function groupNames(rows, measure, written) {
  const named = (count) => rows.map((row) => row.toSpliced(measure, 1).slice(0, count).map(written).join(" · "));
  return [named(1), named(2)].find((names) => new Set(names).size === rows.length);
}
