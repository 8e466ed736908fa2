// The card about the chosen node.

import { button, byId, element, fill, note, swatch } from "./dom.js";

const COURSE_RELATIONS = new Map([
  ["DEPENDS_ON", ["Depends on", "Needed for"]],
  ["COREQUISITE", ["Co-requisites", "A co-requisite of"]],
]);
let [shownId, opener] = [null, null];

/** `details` has `node`, `properties`, `relations` and maybe `passages`. Null hides the card. */
export function showDetails(details, { colour, actions = [], onChoose }) {
  const card = byId("details");
  const [focused, id] = [document.activeElement, details?.node.id ?? null];
  const [hadFocus, isNew] = [card.contains(focused), id !== shownId];
  card.hidden = !details;
  if (details) fill(card, content(details, colour, actions, onChoose));
  if (isNew) [shownId, card.scrollTop] = [id, 0];
  if (isNew && !hadFocus) opener = focused;
  // The graph keeps the focus, so that the arrow keys go on to the next node.
  if (details && (hadFocus || (isNew && focused !== byId("canvas")))) card.focus({ preventScroll: true });
  const canReturn = opener?.matches("button") && opener.checkVisibility();
  if (!details && hadFocus) (canReturn ? opener : byId("canvas")).focus({ preventScroll: true });
}

/** The details of a node, from what is drawn. */
export function drawnDetails(drawing, id, properties) {
  const nodes = new Map(drawing.nodes.map((node) => [node.id, node]));
  const relations = new Map();
  for (const { source, type, target } of drawing.edges) {
    if (source !== id && target !== id) continue;
    const outgoing = source === id;
    const key = `${outgoing ? 0 : 1}${type}`;
    if (!relations.has(key)) relations.set(key, { type, outgoing, total: 0, nodes: [] });
    relations.get(key).nodes.push(nodes.get(outgoing ? target : source));
    relations.get(key).total += 1;
  }
  const ordered = [...relations.keys()].sort().map((key) => relations.get(key));
  return nodes.has(id) ? { node: nodes.get(id), properties, relations: ordered } : null;
}

export function passageList(passages = []) {
  return passages.map(({ text, source, heading, page }) => {
    const place = [source, heading, page && `page ${page}`].filter(Boolean).join(" · ");
    const compact = text.replace(/\n{2,}/g, "\n");
    return element("blockquote", {}, element("p", { tabIndex: 0 }, compact), element("cite", {}, place));
  });
}

function nodeLinks(nodes, onChoose) {
  const isShared = ({ name }) => nodes.filter((other) => other.name === name).length > 1;
  const text = (node) => [node.name, isShared(node) && element("small", {}, `#${node.id}`)];
  const links = nodes.map((node) => button(text(node), () => onChoose(node.id), "chip"));
  return element("div", { className: "chips" }, links);
}

function content({ node, properties, relations, passages }, colour, actions, onChoose) {
  const close = button("×", () => onChoose(null), "close");
  close.ariaLabel = "Close";
  const facts = Object.entries(properties).map(([key, value]) => [
    element("dt", {}, key),
    element("dd", {}, Array.isArray(value) ? value.join(", ") : String(value)),
  ]);
  return [
    element("h2", { "aria-live": "polite" }, colour && swatch(colour), node.name, close),
    note(node.id === node.name ? node.type : `${node.type} #${node.id}`),
    actions.length && element("div", { className: "row" }, actions),
    facts.length && element("dl", {}, facts),
    relations.map((relation) => [
      element("h3", {}, relationName(relation), element("small", {}, relation.total.toLocaleString("en"))),
      nodeLinks(relation.nodes, onChoose),
      relation.total > relation.nodes.length && note(`These are the first ${relation.nodes.length}.`),
    ]),
    passages?.length && [element("h3", {}, "Passages"), passageList(passages)],
  ];
}

function relationName({ type, outgoing }) {
  return (COURSE_RELATIONS.get(type) ?? [`${type} →`, `← ${type}`])[outgoing ? 0 : 1];
}
