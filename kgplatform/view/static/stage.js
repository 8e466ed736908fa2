// The graph with its legend, caption, buttons and keys.

import { Canvas } from "./canvas.js";
import { button, byId, counted, element, fill, swatch, toggled } from "./dom.js";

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

  constructor({ onChoose, onOpen, onHide }) {
    const canvas = new Canvas(byId("canvas"), byId("labels"), { onChoose, onOpen });
    [this.#canvas, this.#onHide] = [canvas, onHide];
    const keys = {
      "+": () => canvas.zoomBy(ZOOM_STEP),
      "=": () => canvas.zoomBy(ZOOM_STEP),
      "-": () => canvas.zoomBy(1 / ZOOM_STEP),
      0: () => canvas.fit({ whole: true }),
      Escape: () => onChoose(null),
      Enter: () => this.#marks.chosen && onOpen(this.#marks.chosen),
    };
    for (const [key, direction] of Object.entries(DIRECTIONS)) {
      keys[key] = () => onChoose(canvas.towards(direction) ?? this.#marks.chosen);
    }
    byId("canvas").onkeydown = (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    };
    byId("canvas").onpointerdown = () => byId("canvas").focus({ preventScroll: true });
    for (const control of byId("zoom").children) control.onclick = keys[control.dataset.key];
  }

  show(drawing, marks) {
    this.#marks = marks;
    if (drawing !== this.#drawing) fill(byId("legend"), drawing.groups.map((g) => this.#entry(g)));
    this.#drawing = drawing;
    for (const entry of byId("legend").children) {
      entry.setAttribute("aria-pressed", !marks.hidden.includes(entry.dataset.group));
    }
    fill(byId("caption"), caption(drawing, marks.hidden));
    this.#canvas.show(drawing, marks);
  }

  colourOf(id) {
    const node = this.#drawing.nodes.find((each) => each.id === id);
    return this.#drawing.groups.find((group) => group.name === node?.group)?.colour;
  }

  #entry({ name, colour, count }) {
    const content = [swatch(colour), name, element("small", {}, count.toLocaleString("en"))];
    const entry = button(content, (event) => {
      const { hidden } = this.#marks;
      const others = this.#drawing.groups.map((group) => group.name).filter((n) => n !== name);
      const isAlone = others.every((other) => hidden.includes(other));
      this.#onHide(event.shiftKey ? (isAlone ? [] : others) : toggled(hidden, name));
    });
    entry.dataset.group = name;
    entry.title = "Click to hide or show. Shift-click to show only this.";
    return entry;
  }
}

/** What to light up for an answer: the nodes that it names, and the rest of its evidence. */
export function highlightOf({ nodes, edges, items = [] }) {
  const named = new Set(items);
  const roles = nodes.map(({ id, name }) => [id, named.has(name) ? "answer" : "context"]);
  return nodes.length ? { roles: new Map(roles), edges } : null;
}

function caption(drawing, hidden) {
  const shown = new Set(drawing.nodes.filter((n) => !hidden.includes(n.group)).map((n) => n.id));
  const edges = drawing.edges.filter((edge) => shown.has(edge.source) && shown.has(edge.target));
  const nouns = drawing.shows === "schema" ? ["label", "pattern"] : ["node", "edge"];
  if (drawing.layered) nouns[0] = "concept";
  const remarks = [
    drawing.truncated && "More were left out.",
    drawing.layered && "Arrows point up, to prerequisites.",
  ];
  const size = `${counted(shown.size, nouns[0])}, ${counted(edges.length, nouns[1])}.`;
  return [size, ...remarks].filter(Boolean).join(" ");
}
