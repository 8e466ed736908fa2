// How nodes and edges are painted. Sizes are divided by the zoom, so they hold on the screen.

import { clamp } from "./geometry.js";

export const ROOMY_SPACING = 0.5; // From here on, dimmed nodes and edges are named too.

/** A node's width on the screen. `spacing` is 1 when every name has room. */
export function diameter(node, spacing) {
  const size = node.data("size") * clamp(0.5 + 0.65 * spacing, 0.55, 1.25);
  return node.data("role") && node.data("role") !== "context" ? Math.max(size, 15) : size;
}

/** `view()` gives the present zoom and spacing. */
export function stylesheet(view) {
  const theme = getComputedStyle(document.documentElement);
  const colour = (name) => theme.getPropertyValue(`--${name}`).trim();
  const pixels = (count) => () => count / view().zoom;
  const size = (node) => diameter(node, view().spacing) / view().zoom;
  const ring = (name, width) => ({
    "outline-color": colour(name),
    "outline-width": pixels(width),
    "outline-offset": pixels(1.5),
  });
  const rules = {
    core: { "active-bg-opacity": 0 },
    node: {
      width: size,
      height: size,
      "background-color": "data(colour)",
      "border-color": colour("paper"),
      "border-width": pixels(1),
      "overlay-opacity": 0,
    },
    edge: {
      width: pixels(1),
      "curve-style": "bezier",
      "control-point-step-size": () => (40 * Math.min(1, view().spacing)) / view().zoom,
      "line-color": "data(colour)",
      "line-opacity": 0.36,
      "target-arrow-shape": "triangle",
      "target-arrow-color": "data(colour)",
      "arrow-scale": pixels(0.6),
      events: "no",
      color: colour("muted"),
      "font-family": theme.fontFamily,
      "font-size": pixels(10.5),
      "text-rotation": "autorotate",
      "text-outline-color": colour("paper"),
      "text-outline-width": pixels(2.5),
    },
    "edge[?curve]": {
      "curve-style": "unbundled-bezier",
      "edge-distances": "node-position",
      "control-point-weights": (edge) => edge.data("curve").weights,
      "control-point-distances": (edge) => edge.data("curve").distances,
    },
    "edge.sparse": { "line-opacity": 0.6, width: pixels(1.2), "arrow-scale": pixels(0.75) },
    "edge[type = 'COREQUISITE']": { "line-style": "dashed" },
    "edge[?isAlternative]": { "line-style": "dotted" },
    "edge.named": { label: (edge) => (view().spacing < ROOMY_SPACING ? "" : edge.data("type")) },
    "edge.named.pattern": { label: "data(type)" },
    "node.dim": { "background-opacity": 0.2, "border-width": 0 },
    "edge.dim": { "line-color": colour("muted"), "line-opacity": 0.1, "target-arrow-shape": "none" },
    "edge.lit": { width: pixels(1.8), "line-opacity": 0.9, "arrow-scale": pixels(0.85), "z-index": 1 },
    "node[role = 'mastered']": {
      "background-color": colour("muted"),
      "background-image": "static/tick.svg",
      "background-fit": "contain",
    },
    "node[role = 'answer'], node[role = 'goal']": ring("glow", 2),
    "node[role = 'next']": ring("done", 3),
    "node.chosen": ring("ink", 2.5),
    ".filtered": { display: "none" },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
