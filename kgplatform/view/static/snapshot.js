// The graph as it shows, with its names and its legend, as a PNG file's content.

import { byId } from "./dom.js";

const SCALE = 2;
const LEGEND = { margin: 16, line: 22, dot: 5 };

/** `graph` is Cytoscape's. The names are elements above its canvas, so they are painted again. */
export async function snapshot(graph, groups) {
  const { width, height, left, top } = byId("canvas").getBoundingClientRect();
  const theme = getComputedStyle(document.documentElement);
  const sheet = new OffscreenCanvas(1, 1);
  const pen = sheet.getContext("2d");
  const legendFont = (pen.font = `12px ${theme.fontFamily}`);
  const entries = legendEntries(groups, width, (name) => pen.measureText(name).width);
  const bottom = height + (entries.at(-1)?.y ?? 0) + LEGEND.line;
  [sheet.width, sheet.height] = [width * SCALE, bottom * SCALE];
  pen.scale(SCALE, SCALE);
  pen.fillStyle = pen.strokeStyle = theme.getPropertyValue("--paper");
  pen.fillRect(0, 0, width, bottom);
  pen.drawImage(await createImageBitmap(await graph.png({ output: "blob-promise", scale: SCALE })), 0, 0, width, height);

  Object.assign(pen, { font: legendFont, textBaseline: "middle", lineWidth: 4, lineJoin: "round" });
  for (const { name, colour, x, y } of entries) {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x + LEGEND.dot, height + y, LEGEND.dot, 0, 2 * Math.PI);
    pen.fill();
    pen.fillStyle = theme.getPropertyValue("--ink");
    pen.fillText(name, x + 3 * LEGEND.dot, height + y);
  }
  pen.translate(-left, -top);
  for (const label of byId("labels").querySelectorAll(".shown")) paintLabel(pen, label);
  return sheet.convertToBlob();
}

function legendEntries(groups, width, widthOf) {
  let [x, y] = [LEGEND.margin, LEGEND.line / 2];
  return groups.map(({ name, colour }) => {
    const needed = 3 * LEGEND.dot + widthOf(name) + LEGEND.margin;
    if (x > LEGEND.margin && x + needed > width) [x, y] = [LEGEND.margin, y + LEGEND.line];
    x += needed;
    return { name, colour, x: x - needed, y };
  });
}

function paintLabel(pen, label) {
  const [box, style] = [label.getBoundingClientRect(), getComputedStyle(label)];
  pen.fillStyle = style.backgroundColor;
  pen.fillRect(box.x, box.y, box.width, box.height);
  const font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  Object.assign(pen, { font, fillStyle: style.color, textAlign: "center" });
  label.textContent.split("\n").forEach((line, index, lines) => {
    const place = [box.x + box.width / 2, box.y + (box.height * (index + 0.5)) / lines.length];
    if (parseFloat(style.webkitTextStrokeWidth)) pen.strokeText(line, ...place);
    pen.fillText(line, ...place);
  });
}
