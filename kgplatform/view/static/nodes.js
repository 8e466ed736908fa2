// Finds a domain's nodes by id or by name.

import { get } from "./api.js";
import { namedLike } from "./picker.js";

const drawnIn = (overview) => (overview?.shows === "domain" ? overview.nodes : null);

/** The nodes that have these ids, and the ids that are `gone`: a link may outlive a node. */
export async function lookUp(domain, ids, overview) {
  const drawn = drawnIn(overview);
  const fetched = (id) =>
    get("node", { domain, id }).then(
      ({ node }) => node,
      (error) => (error.status === 404 ? null : Promise.reject(error)),
    );
  const nodes = await Promise.all(ids.map((id) => (drawn ? drawn.find((node) => node.id === id) : fetched(id))));
  return { found: nodes.filter(Boolean), gone: ids.filter((_, index) => !nodes[index]) };
}

export function goneNote(ids) {
  const listed = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(ids.map((id) => `'${id}'`));
  return `This domain now has no node with the id ${listed}.`;
}

/** Names that hold the text, then the server's nearest. */
export async function search(domain, text, overview) {
  const drawn = drawnIn(overview) ?? [];
  const { nodes: nearest } = await get("search", { domain, text });
  const ids = new Set([...namedLike(text, drawn), ...nearest].map(({ id }) => id));
  const withId = (nodes, id) => nodes.find((node) => node.id === id);
  return [...ids].map((id) => ({ ...withId(nearest, id), ...withId(drawn, id) }));
}
