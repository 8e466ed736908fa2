// The Ask tab: sends a question, with the answer before it for a follow-up.

import { answered } from "./answer.js";
import { call, get, post } from "./api.js";
import { button, byId, fill, note } from "./dom.js";
import { current, go, viewForResult } from "./link.js";
import { highlightOf } from "./stage.js";

// What was asked on this page, with its answer, so that Back never pays a model again.
const askedHere = new Map();
const keyOf = ({ domain, q, reading, among }) => JSON.stringify([domain, q, reading, among]);
let lastAnswered = null;

function ask({ question, reading = null }) {
  const { domain } = current();
  const asked = { q: question || null, reading, among: [] };
  const previous = lastAnswered?.domain === domain ? lastAnswered.previous : null;
  askedHere.set(keyOf({ domain, ...asked }), { previous, answer: null });
  go({ ...asked, node: null, around: [], view: viewForResult() });
}

byId("ask-form").onsubmit = (event) => {
  event.preventDefault();
  ask({ question: byId("question").value.trim() });
};
byId("question").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  byId("ask-form").requestSubmit();
};

export const askPanel = {
  inputs: { question: "q" },

  async load(state) {
    const { domain, q, reading, among } = state;
    if (!q) return null;
    const body = { domain, question: q, reading, explain: true, extras: true };
    const own = askedHere.get(keyOf(state));
    if (own) {
      own.answer ??= call("ask", { ...body, previous: own.previous });
      return own.answer.catch((error) => ((own.answer = null), Promise.reject(error)));
    }
    // Anyone can write a link, so following one must not spend money on a model.
    const retriever = (await get("domains")).model ? "ckg" : "auto";
    return post("ask", { ...body, retriever, previous: among.length ? { ids: among } : null });
  },

  highlight: ({ ids, extras }) => highlightOf({ ids, ...extras.evidence }),

  show(answer, { overview, model }) {
    if (!answer) {
      const offered = examples(overview).map((question) => button(question, () => ask({ question }), "example"));
      return fill(byId("ask-result"), offered.length && note("For example:"), offered);
    }
    const state = current();
    const own = askedHere.get(keyOf(state));
    const isForModel = model && !own && answer.status !== "answered";
    fill(byId("ask-result"), answered(answer, ask), isForModel && note(`Press Ask to let ${model} try.`));
    if (answer.status === "answered") {
      lastAnswered = { domain: state.domain, previous: { ids: answer.extras.about, truncated: answer.truncated } };
    }
    if (own && answer.extras.follows_up && !state.among.length) linkToEarlierNodes(state, own);
  },
};

/** A follow-up's link needs the nodes that it is about. Any other question's is better without. */
function linkToEarlierNodes(state, own) {
  const among = own.previous.ids;
  askedHere.delete(keyOf(state));
  askedHere.set(keyOf({ ...state, among }), own);
  go({ among }, { isSmall: true });
}

function examples({ shows, layered, nodes, edges }) {
  if (!nodes.length) return [];
  if (shows === "schema") return nodes.slice(0, 1).map(({ name }) => `How many ${name} nodes are there?`);
  const names = new Map(nodes.map((node) => [node.id, node.name]));
  const busiest = (end) => {
    const counts = new Map([[nodes[0].id, 0]]);
    for (const edge of edges) counts.set(edge[end], 1 + (counts.get(edge[end]) ?? 0));
    return names.get([...counts].sort((a, b) => b[1] - a[1])[0][0]);
  };
  const deepest = nodes.reduce((a, b) => (b.y > a.y ? b : a)).name;
  return layered
    ? [
        `What are all the prerequisites of ${deepest}?`,
        `What depends on ${busiest("target")}?`,
        "What are the foundations?",
      ]
    : [`What is ${busiest("target")}?`];
}
