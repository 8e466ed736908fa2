// The arithmetic of fitting a drawing to the window.

const MOST_STRETCH = 2.6;
const ROOMY_STRETCH = 1.5;
const MOST_DISTORTION = 1.7;
const SHORTEST_LEAD = 12;
const MARGIN = { x: 64, y: 48, share: 0.11 };

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export function bounds(points) {
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  const [top, bottom] = [Math.min(...ys), Math.max(...ys)];
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}

/** The factors that make the points fill the window. Layers bear more distortion than a web does. */
export function stretchOf(points, width, height, { layered }) {
  const box = bounds(points);
  const inner = (length, margin) => Math.max(1, length - 2 * Math.min(margin, MARGIN.share * length));
  const x = inner(width, MARGIN.x) / Math.max(1, box.width);
  const y = inner(height, MARGIN.y) / Math.max(1, box.height);
  const most = clamp(MOST_DISTORTION * Math.min(x, y), layered ? ROOMY_STRETCH : 0, MOST_STRETCH);
  return { x: Math.min(x, most), y: Math.min(y, most) };
}

/** Control points, as Cytoscape wants them, for an edge that leaves and arrives upright. */
export function uprightCurve(from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const [length, lead] = [Math.hypot(dx, dy), 0.35 * dy];
  // Cytoscape would leave out an edge whose control point lies within a node.
  if (Math.abs(lead) < SHORTEST_LEAD) return null;
  const [along, aside] = [(lead * dy) / length ** 2, (lead * dx) / length];
  return { weights: [along, 1 - along], distances: [aside, -aside] };
}

/** The point that an arrow key should lead to: ahead, near, and not far to the side. */
export function nearestAhead(from, direction, points) {
  const cost = (point) => {
    const [dx, dy] = [point.x - from.x, point.y - from.y];
    const ahead = dx * direction.x + dy * direction.y;
    return ahead > 1 ? ahead + 2.5 * Math.abs(dx * direction.y - dy * direction.x) : Infinity;
  };
  const ahead = points.filter((point) => cost(point) < Infinity);
  return ahead.sort((a, b) => cost(a) - cost(b))[0];
}
