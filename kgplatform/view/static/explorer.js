// The page of `kg serve`. Each action changes the address, and the page is painted from that.

import { forget, get } from "./api.js";
import { askPanel } from "./ask.js";
import { consolePanel, run } from "./console.js";
import { showDetails } from "./details.js";
import { button, byId, counted, element, fill } from "./dom.js";
import { arrive, choose, current, go, open, viewForResult } from "./link.js";
import { search } from "./nodes.js";
import { focusOnSlash, picker } from "./picker.js";
import { sceneOf } from "./scene.js";
import { Stage, colourOf } from "./stage.js";
import { add, studyPanel, toggle } from "./study.js";

const PANELS = new Map([
  ["ask", askPanel],
  ["study", studyPanel],
  ["cypher", consolePanel],
]);

const onHide = (hide) => go({ hide }, { isSmall: true });
const stage = new Stage({ onChoose: chooseOnGraph, onOpen: expand, onHide });
let painted = { state: {}, scene: {} };
let turns = 0;

async function render() {
  const turn = ++turns;
  document.body.ariaBusy = true;
  try {
    arrive();
    const { domains, model } = await get("domains");
    if (!domains.length) {
      forget();
      throw new Error("No domain is loaded. Run `kg load-domain PATH` or `kg demo`.");
    }
    const state = current();
    if (!state.domain) return go({ domain: domains[0].name }, { isSmall: true });
    const listed = domains.find(({ name }) => name.toLowerCase() === state.domain.toLowerCase());
    const isCourse = Boolean(listed?.kind.endsWith("learning graph"));
    if (!PANELS.has(state.tab) || (state.tab === "study" && !isCourse)) state.tab = "ask";
    showControls(state, domains, listed, isCourse);
    const scene = await sceneOf(state, PANELS.get(state.tab));
    if (turn === turns) showScene(state, { ...scene, model }, isCourse);
  } catch (error) {
    if (turn === turns) fill(byId("problem"), failure(error));
  } finally {
    if (turn === turns) document.body.ariaBusy = false;
  }
}

/** A request that the server refused would fail again. One that did not get through may not. */
function failure({ message, status = 503 }) {
  return [element("span", {}, message), status >= 500 && button("Try again", render)];
}

function showControls(state, domains, listed, isCourse) {
  if (!byId("domain").length) fill(byId("domain"), domains.map(({ name }) => new Option(name, name)));
  byId("domain").value = listed?.name;
  fill(byId("size"), listed && `${counted(listed.nodes, "node")}, ${counted(listed.edges, "edge")}`);
  const isElsewhere = painted.state.domain && state.domain !== painted.state.domain;
  if (isElsewhere) for (const clear of clearPickers) clear();
  document.title = `${state.domain} · kgplatform`;
  document.body.dataset.tab = state.tab;
  byId("study-tab").hidden = !isCourse;
  for (const [name, panel] of PANELS) {
    byId(`${name}-tab`).ariaPressed = name === state.tab;
    byId(`${name}-panel`).hidden = name !== state.tab;
    for (const [id, key] of Object.entries(panel.inputs)) {
      if (state[key] === painted.state[key]) continue; // Leave what is being typed.
      byId(id)[byId(id).type === "checkbox" ? "checked" : "value"] = state[key] ?? "";
    }
  }
  painted.state = state;
}

function showScene(state, scene, isCourse) {
  const { drawing, details, result, error, view } = scene;
  fill(byId("problem"), scene.problem instanceof Error ? failure(scene.problem) : scene.problem);
  for (const control of byId("views").children) {
    control.disabled = !scene.views[control.dataset.view];
    control.ariaPressed = control.dataset.view === view;
  }
  const isNew = !result || result !== painted.scene.result;
  painted.scene = scene;
  if (error) fill(byId(`${state.tab}-result`), element("p", { className: "answer failed", role: "alert" }, failure(error)));
  else if (isNew) PANELS.get(state.tab).show(result, scene);
  const highlight = view === "schema" ? null : scene.highlight;
  const actions = details ? actionsFor(state, view, isCourse) : [];
  showDetails(details, { colour: colourOf(drawing, state.node), actions, onChoose: chooseOnGraph });
  stage.show(drawing, { highlight, chosen: state.node, hidden: state.hide });
}

function actionsFor({ node, goal, mastered }, view, isCourse) {
  if (view === "schema") return [button("Show some", () => expand(node))];
  const study = [
    button(goal.includes(node) ? "Not a goal" : "Set as goal", () => toggle("goal", node)),
    button(mastered.includes(node) ? "Not mastered" : "Mastered", () => toggle("mastered", node)),
  ];
  return [button("Neighbours", () => expand(node)), ...(isCourse ? study : [])];
}

/** Pins the view too: in a schema the id is a label's, and a lone neighbourhood would move away. */
function chooseOnGraph(node) {
  // While the next view loads, pinning the painted one would undo it.
  if (document.body.ariaBusy === "true") return choose(node);
  const { view, highlight } = painted.scene;
  const { around, node: centre } = current();
  const isLone = view === "focus" && !highlight && !around.length;
  go({ node, view: view === "whole" ? null : view, around: isLone ? [centre] : around }, { isSmall: true });
}

function expand(node) {
  if (painted.scene.view === "schema") {
    return run(`MATCH (n:\`${node.replaceAll("`", "``")}\`) RETURN n LIMIT 25`);
  }
  const around = painted.scene.view === "focus" ? current().around : [];
  go({ node, view: "focus", around: [...new Set([...around, node])] });
}

const find = (text) => search(current().domain, text, painted.scene.overview);

function showFound({ id }) {
  stage.returnTo(id);
  const { views } = painted.scene;
  if (views?.whole && !viewForResult()) return go({ node: id, view: null, hide: [] });
  go({ node: id, view: "focus", around: [id], hide: [], ...(views?.whole ? {} : { q: null, cypher: null }) });
}

const clearPickers = [
  picker(byId("search"), find, showFound),
  picker(byId("goal"), find, ({ id }) => add("goal", id)),
  picker(byId("known"), find, ({ id }) => add("mastered", id)),
];
focusOnSlash(byId("search"));
byId("domain").onchange = ({ target }) => (forget(), open({ domain: target.value }));
for (const tab of PANELS.keys()) byId(`${tab}-tab`).onclick = () => go({ tab });
for (const control of byId("views").children) {
  control.onclick = () => {
    const { view } = control.dataset;
    const keepsNode = view !== "schema" && painted.scene.view !== "schema";
    go({ view, node: keepsNode ? current().node : null });
  };
}
addEventListener("popstate", render);
render();
