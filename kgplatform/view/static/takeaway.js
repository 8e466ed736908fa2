// The buttons that copy or download a result.

import { button, element } from "./dom.js";
import { copy, download } from "./files.js";
import { isNumber, toJson } from "./json.js";
import { current } from "./link.js";

// The rule of files/spreadsheet.py: no text may start as a formula does, even after a semicolon.
const FORMULA = /(?:^|(?<=;))(?='* *[=+\-@\t\r\uff1d\uff0b\uff0d\uff20])/g;
const BYTE_ORDER_MARK = "\ufeff";

/** Copy takes the `text`, or else the `table`, which has `columns` and `rows`. */
export function takeaway(title, { text, table, json }) {
  return element(
    "div",
    { className: "takeaway", role: "group", ariaLabel: "Take the result away" },
    copyButton(() => text ?? delimited(table, "\t")),
    table?.columns.length && downloadButton("CSV", title, "csv", () => csv(table)),
    downloadButton("JSON", title, "json", () => `${toJson(json, 2)}\n`),
  );
}

export function copyButton(text) {
  const made = button("Copy", async () => {
    made.textContent = await copy(text()).then(() => "Copied", () => "Not copied");
    setTimeout(() => (made.textContent = "Copy"), 1500);
  });
  return made;
}

export function downloadButton(name, title, ending, content) {
  const made = button(name, () => download(`${current().domain} ${title}`, ending, content()), "download");
  made.title = `Download a .${ending} file`;
  return made;
}

/** Excel needs the mark to read UTF-8. Other programs trip on it, so ASCII has none. */
function csv(table) {
  const text = delimited(table, ",");
  return /[^\0-\x7f]/.test(text) ? BYTE_ORDER_MARK + text : text;
}

function delimited({ columns, rows }, separator) {
  const field = (value) => {
    if (value === null || isNumber(value)) return String(value ?? "");
    const text = (typeof value === "string" ? value : toJson(value)).replace(FORMULA, "'");
    return text.includes(separator) || /["\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return [columns, ...rows].map((row) => `${row.map(field).join(separator) || '""'}\r\n`).join("");
}
