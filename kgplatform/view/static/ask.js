// The Ask tab: a question, its answer, and the Cypher that proves it.

import { forget, get, post } from "./api.js";
import { grid } from "./console.js";
import { passageList } from "./details.js";
import { button, byId, element, fill, note } from "./dom.js";
import { current, go } from "./link.js";
import { listing } from "./listing.js";
import { highlightOf } from "./stage.js";

const askedHere = new Set();

function ask(question) {
  askedHere.add(question);
  forget("ask");
  go({ q: question || null, node: null, around: [], view: current().view === "focus" ? "focus" : null });
}

byId("ask-form").onsubmit = (event) => {
  event.preventDefault();
  ask(byId("question").value.trim());
};
byId("question").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  byId("ask-form").requestSubmit();
};

export const askPanel = {
  inputs: { question: "q" },

  async load({ domain, q }) {
    if (!q) return null;
    // Anyone can write a link, so following one must not spend money on a model.
    const isFree = (await get("domains")).model && !askedHere.has(q);
    return post("ask", { domain, question: q, retriever: isFree ? "ckg" : "auto", explain: true });
  },

  highlight: highlightOf,

  show(answer, { overview }) {
    const suggested = answer ? answered(answer) : [note("For example:"), examples(overview)];
    fill(byId("ask-result"), suggested);
  },
};

function answered(answer) {
  const { status, text, columns, rows, reading, passages, explained, retriever, usage } = answer;
  const tokens = usage.input_tokens + usage.output_tokens;
  const cost = tokens ? `${tokens.toLocaleString("en")} tokens` : "no model";
  // The text of a table ends with its rows, which a real table shows better.
  const tableAt = columns.length > 1 ? text.indexOf(`\n\n${columns.join(" | ")}\n`) : -1;
  return [
    element("p", { id: "answer", className: `answer ${status}` }, tableAt < 0 ? text : text.slice(0, tableAt)),
    tableAt >= 0 && grid(columns, rows),
    note([reading && `Read as: ${reading}. `, `${retriever}, ${cost}, ${Math.ceil(usage.seconds * 1000)} ms.`]),
    passageList(passages),
    explained && [element("h3", {}, "Cypher"), listing(explained)],
  ];
}

function examples({ shows, layered, nodes, edges }) {
  if (shows === "schema" || !nodes.length) return note("Search for a node, then ask about it by name.");
  const names = new Map(nodes.map((node) => [node.id, node.name]));
  const busiest = (end) => {
    const counts = new Map([[nodes[0].id, 0]]);
    for (const edge of edges) counts.set(edge[end], 1 + (counts.get(edge[end]) ?? 0));
    return names.get([...counts].sort((a, b) => b[1] - a[1])[0][0]);
  };
  const deepest = nodes.reduce((a, b) => (b.y > a.y ? b : a)).name;
  const questions = layered
    ? [
        `What are all the prerequisites of ${deepest}?`,
        `What depends on ${busiest("target")}?`,
        "What are the foundations?",
      ]
    : [`What is ${busiest("target")}?`];
  return questions.map((question) => button(question, () => ask(question), "example"));
}
