// Fetches everything that one state of the explorer shows.

import { get, post } from "./api.js";
import { drawnDetails } from "./details.js";
import { goneNote, lookUp } from "./nodes.js";

const MOST_DRAWN = 1200;
const highlights = new WeakMap();

export async function sceneOf(wanted, panel) {
  const { domain } = wanted;
  const [about, overview] = await Promise.all([get("domain", { domain }), post("subgraph", { domain })]);
  const { gone } = await lookUp(domain, [...wanted.around, ...chosenNode(wanted, about)], overview);
  const isThere = (id) => !gone.includes(id);
  const state = { ...wanted, around: wanted.around.filter(isThere), node: isThere(wanted.node) ? wanted.node : null };
  const [result, error] = await settled(panel.load(state, overview));
  if (result && !highlights.has(result)) highlights.set(result, panel.highlight(result));
  const highlight = result ? highlights.get(result) : null;
  const views = {
    whole: overview.shows === "domain",
    focus: Boolean(highlight || state.around.length || (state.node && state.view !== "schema")),
    schema: true,
  };
  const view = [state.view, "whole", "focus", "schema"].find((name) => views[name] === true);
  const drawing = view === "whole" ? overview : await (view === "focus" ? focus : schema)(state, highlight);
  const [details, failure] = await settled(detailsOf(state, drawing, about));
  const problem = failure ?? (gone.length ? goneNote([...new Set(gone)]) : null);
  return { overview, result, error, views, view, drawing, details, problem, highlight };
}

/** In a picture of the schema, what is chosen is a label. */
function chosenNode({ node }, about) {
  return node && !Object.hasOwn(about.properties, node) ? [node] : [];
}

/** A value and an error, one of them null: the graph stays when a question or a node fails. */
function settled(promise) {
  return promise.then(
    (value) => [value, null],
    (error) => [null, error],
  );
}

function schema({ domain }) {
  return post("subgraph", { domain, schema: true });
}

/** What is lit and what was expanded, alone. The chosen node joins them if it is not among them. */
async function focus({ domain, around, node }, highlight) {
  const ids = [...(highlight?.roles.keys() ?? [])].slice(0, MOST_DRAWN);
  if (!ids.length && !around.length) return post("subgraph", { domain, around: [node] });
  const edges = around.length || !highlight.edges?.length ? null : highlight.edges;
  const drawing = await post("subgraph", { domain, ids, around, edges });
  if (!node || drawing.nodes.some(({ id }) => id === node)) return drawing;
  return post("subgraph", { domain, ids: [node, ...ids].slice(0, MOST_DRAWN), around });
}

async function detailsOf({ domain, node }, drawing, about) {
  if (!node) return null;
  if (drawing.shows !== "schema") return get("node", { domain, id: node });
  return drawnDetails(drawing, node, about.properties[node]);
}
