// Names are placed as on a map: always of one readable size, never on top of each other, and the
// important ones first. Zooming in makes room for the rest.

import { element, fill } from "./dom.js";

const LONGEST_LINE = 13;
const LONGEST_NAME = 56;
const GAP = 1;

export class Labels {
  #layer;
  #labels = new Map();

  constructor(layer) {
    this.#layer = layer;
  }

  set(nodes) {
    const spans = nodes.map((node) => element("span", { "data-id": node.id }, wrapped(node.name)));
    fill(this.#layer, spans);
    this.#labels = new Map(
      spans.map((span) => [span.dataset.id, { span, width: span.offsetWidth, height: span.offsetHeight }]),
    );
  }

  /** `dots` are the nodes to name, most important first, each with its place on the screen. */
  place(dots) {
    const frame = { width: this.#layer.clientWidth, height: this.#layer.clientHeight };
    const onScreen = dots.filter((dot) => isWithin(boxOf(dot), frame));
    const [solid, vital] = [onScreen.map(boxOf), onScreen.filter((d) => d.isVital).map(boxOf)];
    const [taken, placed] = [[], new Set()];
    for (const dot of onScreen) {
      const label = this.#labels.get(dot.id);
      const free = spotsAround(dot, label).filter(
        (spot) => isWithin(spot, frame) && !overlapsAny(spot, taken),
      );
      const clear = free.find((each) => !overlapsAny(each, solid));
      // In a crowd, an important name may cover the nodes that matter less.
      const spot = clear ?? (dot.isVital && free.find((each) => !overlapsAny(each, vital)));
      if (!spot) continue;
      taken.push(spot);
      placed.add(label);
      label.span.className = clear ? "shown" : "shown covering";
      label.span.dataset.role = dot.role;
      label.span.style.translate = `${Math.round(spot.x)}px ${Math.round(spot.y)}px`;
    }
    for (const label of this.#labels.values()) if (!placed.has(label)) label.span.className = "";
  }
}

/** A long name goes on two lines, broken at the space nearest its middle. */
function wrapped(name) {
  const letters = [...name.replace(/\s+/g, " ")];
  const text = letters.slice(0, LONGEST_NAME).join("") + (letters.length > LONGEST_NAME ? "…" : "");
  const offCentre = (index) => Math.abs(index - text.length / 2);
  const spaces = [...text.matchAll(/ /g)].map((match) => match.index);
  const [at] = spaces.sort((a, b) => offCentre(a) - offCentre(b));
  return text.length > LONGEST_LINE && at ? `${text.slice(0, at)}\n${text.slice(at + 1)}` : text;
}

function boxOf({ x, y, radius }) {
  return { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
}

function spotsAround({ x, y, radius, prefersAbove }, { width, height }) {
  const reach = radius + GAP;
  const levels = [y + reach, y - reach - height];
  const [first, second] = prefersAbove ? levels.reverse() : levels;
  return [
    [x - width / 2, first],
    [x - width / 2, second],
    [x + reach, y - height / 2],
    [x - reach - width, y - height / 2],
    [x - reach, first],
    [x + reach - width, first],
    [x - reach, second],
    [x + reach - width, second],
  ].map(([left, top]) => ({ x: left, y: top, width, height }));
}

function isWithin(box, frame) {
  return box.x >= 0 && box.y >= 0 && box.x + box.width <= frame.width && box.y + box.height <= frame.height;
}

function overlapsAny(a, boxes) {
  return boxes.some(
    (b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height,
  );
}
