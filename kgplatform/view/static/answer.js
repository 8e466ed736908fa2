// An answer as the Ask tab shows it: its words, table, choices, passages and Cypher.

import { passageList } from "./details.js";
import { button, element, note } from "./dom.js";
import { listing } from "./listing.js";
import { sortable } from "./table.js";
import { copyButton, downloadButton, takeaway } from "./takeaway.js";

const MOST_IN_A_SENTENCE = 100;

/** `onChoice` gets the suggestion that is pressed. */
export function answered({ extras, explained, ...answer }, onChoice) {
  const { question, status, columns, passages } = answer;
  const table = { columns, rows: [...answer.rows] };
  const { words, needsTable } = wordsOf(answer);
  const isTakeable = status === "answered" || passages.length > 0;
  return [
    element("p", { id: "answer", className: `answer ${status}` }, words),
    extras.choices.length && choiceList(extras.choices, onChoice),
    note(howItWasFound(answer)),
    isTakeable && takeaway(question, { text: needsTable ? null : answer.text, table, json: answer }),
    needsTable && sortable(table),
    citationList(answer.citations),
    passages.length && [element("h3", {}, "Passages"), passageList(passages)],
    cypherOf(answer, explained),
  ];
}

/** The text may end with rows or suggestions, which a real table and buttons show better. */
function wordsOf({ text, columns, rows, candidates }) {
  const tableAt = columns.length > 1 ? text.indexOf(`\n\n${columns.join(" | ")}\n`) : -1;
  if (tableAt >= 0) return { words: text.slice(0, tableAt), needsTable: true };
  const suggestionAt = candidates.length ? text.indexOf(`Did you mean ${candidates[0]}`) : -1;
  const words = suggestionAt < 0 ? text : `${text.slice(0, suggestionAt)}Did you mean:`;
  return { words, needsTable: rows.length > (columns.length > 1 ? 1 : MOST_IN_A_SENTENCE) };
}

function choiceList(choices, onChoice) {
  const buttons = choices.map((choice) =>
    button([choice.label, choice.hint && element("small", {}, choice.hint)], () => onChoice(choice), "example"),
  );
  return element("div", { id: "choices", className: "stack" }, buttons);
}

function howItWasFound({ reading, retriever, usage }) {
  const tokens = usage.input_tokens + usage.output_tokens;
  const cost = tokens ? `${tokens.toLocaleString("en")} tokens` : "no model";
  return [reading && `Read as: ${reading}. `, `${retriever}, ${cost}, ${Math.ceil(usage.seconds * 1000)} ms.`];
}

function citationList(citations) {
  return citations.map(({ number, retrieved, fact }) =>
    element("p", { className: "note citation" }, `[${number}] ${retrieved ? fact : "The model made this citation up."}`),
  );
}

/** The plain query teaches. The one that ran also collects the proof, and is folded away. */
function cypherOf({ question, plain_cypher: plain }, explained) {
  const shown = plain || explained;
  if (!shown) return null;
  const buttons = (query) => [copyButton(() => query), downloadButton("Cypher", question, "cypher", () => `${query}\n`)];
  const offered = (query) => [listing(query), element("div", { className: "takeaway" }, buttons(query))];
  return element(
    "div",
    { id: "cypher", className: "stack" },
    element("h3", {}, "Cypher"),
    offered(shown),
    plain && element("details", {}, element("summary", {}, "The query that ran"), offered(explained)),
  );
}
