// The graph with its legend, caption, buttons and keys.

import { Canvas } from "./canvas.js";
import { button, byId, counted, element, fill, ignoreDoubleClicks, swatch, toggled } from "./dom.js";
import { download } from "./files.js";

const ZOOM_STEP = 1.6;
const DIRECTIONS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

export class Stage {
  #canvas;
  #onHide;
  #drawing = null;
  #marks = {};
  #pointedAt = null;

  constructor({ onChoose, onOpen, onHide }) {
    const point = (id) => onChoose((this.#pointedAt = id));
    const canvas = new Canvas(byId("canvas"), byId("labels"), { onChoose: point, onOpen, covered });
    [this.#canvas, this.#onHide] = [canvas, onHide];
    const keys = {
      "+": () => canvas.zoomBy(ZOOM_STEP),
      "=": () => canvas.zoomBy(ZOOM_STEP),
      "-": () => canvas.zoomBy(1 / ZOOM_STEP),
      0: () => canvas.fit("all"),
      Enter: () => this.#marks.chosen && onOpen(this.#marks.chosen),
    };
    for (const [key, direction] of Object.entries(DIRECTIONS)) {
      keys[key] = () => point(canvas.towards(direction) ?? this.#marks.chosen);
    }
    byId("canvas").onkeydown = (event) => {
      const isToCard = event.key === "Tab" && !event.shiftKey && !byId("details").hidden;
      const action = isToCard ? () => byId("details").focus() : keys[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", ({ key, target }) => {
      if (key === "Escape" && this.#marks.chosen && !target.closest("dialog")) onChoose(null);
    });
    byId("legend").onkeydown = moveInLegend;
    byId("picture").onclick = async () => download(document.title, "png", await canvas.snapshot());
    ignoreDoubleClicks(document.querySelector("aside"));
    byId("canvas").onpointerdown = () => byId("canvas").focus({ preventScroll: true });
    for (const control of byId("zoom").children) control.onclick = keys[control.dataset.key];
  }

  show(drawing, marks) {
    const isSought = marks.chosen !== this.#marks.chosen && marks.chosen !== this.#pointedAt;
    if (isSought) this.#pointedAt = null;
    this.#marks = marks;
    if (drawing !== this.#drawing) fill(byId("legend"), drawing.groups.map((g, index) => this.#entry(g, index)));
    this.#drawing = drawing;
    for (const entry of byId("legend").children) {
      entry.setAttribute("aria-pressed", !marks.hidden.includes(entry.dataset.group));
    }
    fill(byId("caption"), caption(drawing, marks));
    this.#canvas.show(drawing, { ...marks, isSought });
  }

  /** Goes back to a node that is sought again while it is chosen. */
  returnTo(id) {
    if (id === this.#marks.chosen) this.#canvas.fit({ id });
  }

  #entry({ name, colour, count }, index) {
    const content = [swatch(colour), name, element("small", {}, count.toLocaleString("en"))];
    const entry = button(content, (event) => {
      const { hidden } = this.#marks;
      const others = this.#drawing.groups.map((group) => group.name).filter((n) => n !== name);
      const isAlone = others.every((other) => hidden.includes(other));
      this.#onHide(event.shiftKey ? (isAlone ? [] : others) : toggled(hidden, name));
    });
    entry.dataset.group = name;
    entry.tabIndex = index ? -1 : 0;
    entry.title = "Click to hide or show. Shift-click to show only this.";
    return entry;
  }
}

export function colourOf({ nodes, groups }, id) {
  const node = nodes.find((each) => each.id === id);
  return groups.find((group) => group.name === node?.group)?.colour;
}

/** What to light up for a result: the nodes that answer, by `ids`, and the rest of its evidence. */
export function highlightOf({ nodes, edges, ids = [], truncated = false }) {
  const answering = new Set(ids);
  const roles = nodes.map(({ id }) => [id, answering.has(id) ? "answer" : "context"]);
  return nodes.length ? { roles: new Map(roles), edges, truncated } : null;
}

/** How far the card reaches over the graph, where it floats. */
function covered() {
  const [graph, card] = ["canvas", "details"].map((id) => byId(id).getBoundingClientRect());
  return card.width && card.top < graph.bottom ? Math.max(0, graph.right - card.left) : 0;
}

/** The legend is one stop for Tab, and the arrow keys move within it. */
function moveInLegend({ key, target }) {
  const { x, y } = DIRECTIONS[key] ?? {};
  const next = x + y > 0 ? target.nextElementSibling : x + y < 0 ? target.previousElementSibling : null;
  if (!next) return;
  for (const entry of byId("legend").children) entry.tabIndex = entry === next ? 0 : -1;
  next.focus();
}

function caption(drawing, { hidden, highlight }) {
  const shown = new Set(drawing.nodes.filter((n) => !hidden.includes(n.group)).map((n) => n.id));
  const edges = drawing.edges.filter((edge) => shown.has(edge.source) && shown.has(edge.target));
  const nouns = drawing.shows === "schema" ? ["label", "pattern"] : ["node", "edge"];
  if (drawing.layered) nouns[0] = "concept";
  const drawn = new Set(drawing.nodes.map(({ id }) => id));
  const isCut = highlight && (highlight.truncated || [...highlight.roles.keys()].some((id) => !drawn.has(id)));
  const remarks = [
    isCut ? "Only part of the result is lit." : drawing.truncated && "More were left out.",
    drawing.layered && "Arrows point up, to prerequisites.",
    drawing.layered && edges.some(({ type }) => type === "COREQUISITE") && "Dashed ones lead to co-requisites.",
    drawing.alternatives.length && "Dotted ones are alternatives.",
  ];
  const size = `${counted(shown.size, nouns[0])}, ${counted(edges.length, nouns[1])}.`;
  return [size, ...remarks].filter(Boolean).join(" ");
}
