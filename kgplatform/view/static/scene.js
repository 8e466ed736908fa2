// Fetches everything that one state of the explorer shows.

import { get, post } from "./api.js";
import { drawnDetails } from "./details.js";

const MOST_DRAWN = 1200;
const highlights = new WeakMap();

export async function sceneOf(state, panel) {
  const { domain } = state;
  const [about, overview] = await Promise.all([get("domain", { domain }), post("subgraph", { domain })]);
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
  const [details, problem] = await settled(detailsOf(state, drawing, about));
  return { overview, result, error, views, view, drawing, details, problem, highlight };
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
  const label = about.schema.labels.find(({ name }) => name === node);
  return label ? drawnDetails(drawing, node, label.properties) : null;
}
