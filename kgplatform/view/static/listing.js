// Cypher, with its keywords and values coloured.

import { element } from "./dom.js";

const VALUE = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\b\d+\b/;
const KEYWORD = /(?<![:.|])\b[A-Z]{2,}\b/;
const TOKEN = new RegExp(`(${VALUE.source}|${KEYWORD.source})`);

export function listing(cypher) {
  // Splitting at a captured pattern leaves the tokens at the odd places.
  const coloured = (piece, index) =>
    index % 2 ? element("span", { className: /^[A-Z]/.test(piece) ? "keyword" : "value" }, piece) : piece;
  const lines = cypher.split("\n").map((line) => element("code", {}, `${line}\n`.split(TOKEN).map(coloured)));
  return element("pre", { tabIndex: 0 }, lines);
}
