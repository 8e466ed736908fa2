// The graph on the screen. Cytoscape paints it, and handles panning, zooming and dragging.

import { bounds, clamp, nearestAhead, stretchOf, uprightCurve } from "./geometry.js";
import { Labels } from "./labels.js";
import { ROOMY_SPACING, diameter, stylesheet } from "./look.js";
import { snapshot } from "./snapshot.js";

const MOST_NAMED_EDGES = 40;
const MOST_SPARSE_EDGES = 150;
const HUB_DEGREE = 5;
const AMPLE_SPACING = 0.85;
const RANKS = { hovered: 6, chosen: 5, goal: 4, next: 4, answer: 3, context: 2, step: 2, mastered: 1, dim: -1 };

const edgeKey = ({ source, type, target }) => JSON.stringify([source, type, target]);

export class Canvas {
  #cy;
  #labels;
  #drawing = { nodes: [], edges: [], groups: [] };
  #marks = { highlight: null, chosen: null, hidden: [] };
  #subject = "lit"; // What is framed: "lit", "all", or a node's neighbours as { id }.
  #covered;
  #stretch = 1;
  #styledZoom = 1;
  #hovered = null;
  #isPaintDue = false;

  /** `covered()` gives the pixels at the right that something else lies over. */
  constructor(container, labelLayer, { onChoose, onOpen, covered }) {
    this.#covered = covered;
    this.#labels = new Labels(labelLayer);
    const style = () => stylesheet(() => this.#view(this.#styledZoom));
    const options = { boxSelectionEnabled: false, autounselectify: true, minZoom: 0.1 };
    const cy = (this.#cy = cytoscape({ container, style: style(), ...options }));
    const keyOf = (event) => event.target.data("key") ?? null;
    cy.on("tap", (event) => onChoose(keyOf(event)));
    cy.on("dbltap", "node", (event) => onOpen(keyOf(event)));
    cy.on("mouseover mouseout", "node", (event) => {
      this.#hovered = event.type === "mouseover" ? event.target : null;
      container.classList.toggle("pointing", Boolean(this.#hovered));
      this.#paintSoon();
    });
    cy.on("viewport drag", () => this.#paintSoon());
    new ResizeObserver(() => this.fit()).observe(container);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => cy.style(style()));
  }

  /**
   * `highlight` has `roles` by node id, and `edges` (null for all between). `hidden` names groups.
   * A node that `isSought` was asked for by name, and not pointed at, so the view goes to it.
   */
  show(drawing, { highlight, chosen, hidden, isSought }) {
    const [isNew, before] = [drawing !== this.#drawing, this.#marks];
    this.#marks = { highlight, chosen, hidden };
    if (isNew) this.#build(drawing);
    this.#mark();
    const isExpanded = isNew && drawing.shows === "part";
    if (chosen && (isSought || isExpanded)) this.fit({ id: chosen });
    else if (isNew || highlight !== before.highlight) this.fit("lit");
    else if (chosen !== before.chosen) this.#bringIntoView();
    this.#paint();
  }

  /** Stretches the drawing so that the subject fills the window. */
  fit(subject = this.#subject) {
    const [cy, drawing] = [this.#cy, this.#drawing];
    this.#subject = subject;
    cy.resize();
    const framed = this.#framed();
    if (!framed.length) return;
    const stretch = this.#stretchOf(framed);
    const stretched = ({ x, y }) => ({ x: x * stretch.x, y: y * stretch.y });
    cy.batch(() => {
      cy.nodes().positions((node) => stretched(drawing.nodes[node.data("row")]));
      for (const edge of drawing.layered ? cy.edges() : []) {
        edge.data("curve", uprightCurve(edge.source().position(), edge.target().position()));
      }
    });
    this.#stretch = Math.min(stretch.x, stretch.y);
    cy.maxZoom(Math.max(2, 3 / this.#stretch));
    this.#lookAt(stretched(bounds(framed)), 1);
    this.#restyle();
    this.#paint();
  }

  zoomBy(factor) {
    this.#cy.zoom({ level: this.#cy.zoom() * factor, renderedPosition: this.#centre() });
  }

  snapshot() {
    return snapshot(this.#cy, this.#drawing.groups.filter(({ name }) => !this.#marks.hidden.includes(name)));
  }

  /** The id of the node that lies this way from the chosen one; to begin with, of the busiest. */
  towards(direction) {
    const [visible, from] = [this.#cy.nodes().not(".filtered"), this.#cy.nodes(".chosen")];
    if (from.empty()) return visible.max((node) => node.degree()).ele?.data("key");
    const points = visible.map((node) => ({ id: node.data("key"), ...node.position() }));
    return nearestAhead(from.position(), direction, points)?.id;
  }

  #framed() {
    const [{ nodes, edges }, { highlight, hidden }, subject] = [this.#drawing, this.#marks, this.#subject];
    const visible = nodes.filter((node) => !hidden.includes(node.group));
    const ends = edges.map(({ source, target }) => [source, target]).filter((pair) => pair.includes(subject.id));
    const ids = subject === "lit" ? highlight?.roles : new Set([subject.id, ...ends.flat()]);
    const wanted = visible.filter((node) => ids?.has(node.id));
    // Nothing is pushed off the screen if all of it has room.
    const { x, y } = this.#stretchOf(visible);
    return !wanted.length || (subject.id && Math.min(x, y) >= AMPLE_SPACING) ? visible : wanted;
  }

  #stretchOf(nodes) {
    return stretchOf(nodes, 2 * this.#centre().x, this.#cy.height(), this.#drawing);
  }

  #centre() {
    return { x: (this.#cy.width() - this.#covered()) / 2, y: this.#cy.height() / 2 };
  }

  #view(zoom) {
    return { zoom, spacing: zoom * this.#stretch };
  }

  #build(drawing) {
    const groups = new Map(drawing.groups.map((group) => [group.name, group]));
    const nodes = new Map(
      drawing.nodes.map((node, row) => {
        const { colour } = groups.get(node.group);
        // Cytoscape has rules for ids, and one space of them for nodes and edges.
        return [node.id, { id: `n${row}`, key: node.id, group: node.group, colour, size: 0, row }];
      }),
    );
    const alternatives = new Set(drawing.alternatives.map(edgeKey));
    const edges = drawing.edges.map((edge) => {
      const [source, target] = [nodes.get(edge.source), nodes.get(edge.target)];
      const { colour } = drawing.layered ? target : source;
      const key = edgeKey(edge);
      return { source: source.id, target: target.id, type: edge.type, key, colour, isAlternative: alternatives.has(key) };
    });
    [this.#drawing, this.#hovered] = [drawing, null];
    this.#labels.set(drawing.nodes);
    this.#cy.batch(() => {
      this.#cy.elements().remove();
      this.#cy.add([...nodes.values(), ...edges].map((data) => ({ data })));
      this.#cy.edges().toggleClass("sparse", edges.length <= MOST_SPARSE_EDGES);
      for (const node of this.#cy.nodes()) {
        const members = groups.get(node.data("group")).count;
        const isLabel = drawing.shows === "schema";
        const size = isLabel ? 14 + 6 * Math.log10(1 + members) : 6 + 2.8 * Math.sqrt(node.degree());
        node.data("size", clamp(size, 9, isLabel ? 44 : 24));
      }
    });
  }

  /** A highlight dims everything else. Without one, so does a chosen node. */
  #mark() {
    const [cy, { highlight, chosen, hidden }] = [this.#cy, this.#marks];
    const listed = highlight?.edges && new Set(highlight.edges.map(edgeKey));
    const hasRole = (node) => highlight?.roles.has(node.data("key"));
    const isProof = (edge) => listed?.has(edge.data("key")) ?? edge.connectedNodes().every(hasRole);
    const choice = cy.nodes().filter((node) => node.data("key") === chosen);
    const near = choice.closedNeighborhood();
    const isDimming = Boolean(highlight) || choice.nonempty();
    const lit = cy.edges().filter((edge) => isProof(edge) || near.has(edge));
    const toName = cy.edges().length <= MOST_NAMED_EDGES ? cy.edges() : lit;
    const isNaming = !this.#drawing.layered && toName.length <= MOST_NAMED_EDGES;
    cy.batch(() => {
      for (const node of cy.nodes()) {
        const role = highlight?.roles.get(node.data("key")) ?? (near.has(node) ? "context" : "");
        node.data("role", role);
        node.toggleClass("chosen", choice.has(node));
        node.toggleClass("dim", isDimming && !role);
        node.toggleClass("filtered", hidden.includes(node.data("group")));
      }
      for (const edge of cy.edges()) {
        const isDim = isDimming && !lit.has(edge);
        edge.toggleClass("lit", lit.has(edge));
        edge.toggleClass("dim", isDim);
        edge.toggleClass("pattern", this.#drawing.shows === "schema");
        edge.toggleClass("named", isNaming && !isDim && toName.has(edge));
      }
    });
  }

  #bringIntoView() {
    const [cy, node] = [this.#cy, this.#cy.nodes(".chosen")];
    if (node.empty()) return;
    const { x, y } = node.renderedPosition();
    const isInside = x === clamp(x, 20, 2 * this.#centre().x - 20) && y === clamp(y, 20, cy.height() - 20);
    if (!isInside) this.#lookAt(node.position(), cy.zoom());
  }

  #lookAt({ x, y }, wanted) {
    const cy = this.#cy;
    const zoom = clamp(wanted, cy.minZoom(), cy.maxZoom());
    const centre = this.#centre();
    cy.viewport({ zoom, pan: { x: centre.x - x * zoom, y: centre.y - y * zoom } });
  }

  #restyle() {
    this.#styledZoom = this.#cy.zoom();
    this.#cy.style().update();
  }

  #paintSoon() {
    if (!this.#isPaintDue) requestAnimationFrame(() => this.#paint());
    this.#isPaintDue = true;
  }

  #paint() {
    this.#isPaintDue = false;
    // Restyling is slow on a large graph, and a change of a tenth does not show.
    if (Math.abs(Math.log(this.#cy.zoom() / this.#styledZoom)) > 0.1) this.#restyle();
    const isRoomy = this.#view(this.#cy.zoom()).spacing >= ROOMY_SPACING;
    const unnamed = isRoomy ? ".filtered" : ".filtered, .dim";
    const named = this.#cy.nodes().not(unnamed).union(this.#hovered ?? []);
    const dots = named.map((node) => this.#dot(node));
    this.#labels.place(dots.sort((a, b) => b.weight - a.weight));
  }

  /** What the labels need to know of a node. */
  #dot(node) {
    const isFaint = node.hasClass("dim") && node !== this.#hovered;
    const role = node.hasClass("chosen") ? "chosen" : isFaint ? "dim" : node.data("role");
    const rank = node === this.#hovered ? RANKS.hovered : (RANKS[role] ?? 0);
    const ring = rank > RANKS.context ? 3 : 0;
    const drop = (sum, other) => sum + other.position("y") - node.position("y");
    return {
      id: node.data("key"),
      ...node.renderedPosition(),
      radius: diameter(node, this.#view(this.#cy.zoom()).spacing) / 2 + ring,
      role,
      weight: 100 * rank + node.data("size"),
      isVital: rank > 0 || (rank === 0 && node.degree() >= HUB_DEGREE),
      // The name goes on the side where it hides no arrow.
      prefersAbove: this.#drawing.layered || node.neighborhood("node").reduce(drop, 0) > 0,
    };
  }
}
