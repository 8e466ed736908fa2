// The Study tab: a goal, what is mastered, and from those the plan and the next concept.

import { get, post } from "./api.js";
import { button, byId, counted, element, fill, note, toggled } from "./dom.js";
import { choose, current, go } from "./link.js";

const SUGGESTIONS = 3;

export function toggle(list, id) {
  const state = current();
  const leaving = state.view === "schema" ? { view: null, node: null } : {};
  go({ ...leaving, tab: "study", [list]: toggled(state[list], id) }, { isSmall: true });
}

export function add(list, id) {
  if (!current()[list].includes(id)) toggle(list, id);
}

let latest = { key: null };

export const studyPanel = {
  inputs: {},

  /** The same state gets the same object, so that the graph is not framed again. */
  async load(state, overview) {
    const key = JSON.stringify([state.domain, state.goal, state.mastered]);
    if (key !== latest.key) latest = { key, ...(await study(state, overview)) };
    return latest;
  },

  highlight({ plan, next, mastered }) {
    if (!plan && !mastered.length) return null;
    const role = (name, nodes = []) => nodes.map((node) => [node.id, name]);
    const roles = new Map([
      ...role("step", plan?.steps),
      ...role("goal", plan?.goals),
      ...role("mastered", [...mastered, ...(plan?.mastered ?? [])]),
      ...role("next", next),
    ]);
    return { roles, edges: null };
  },

  show(result) {
    const { plan, next, mastered, notes } = result;
    const boxes = () => [...byId("study-result").querySelectorAll("input")];
    const focused = boxes().indexOf(document.activeElement);
    fill(byId("goals"), removable("goal", plan?.goals ?? []));
    fill(byId("mastered"), removable("mastered", mastered));
    fill(
      byId("study-result"),
      next.length && [element("h3", {}, "Study next"), element("div", { id: "next" }, next.map(suggestion))],
      notes.map(note),
      plan?.steps.length && stages(plan),
    );
    if (focused >= 0) (boxes()[focused] ?? boxes().at(-1) ?? byId("goal")).focus();
  },
};

async function study({ domain, goal, mastered: ids }, overview) {
  const byNumber = (list) => list.map((id) => `#${id}`);
  const asked = { domain, mastered: byNumber(ids) };
  const drawn = new Map(overview.shows === "domain" ? overview.nodes.map((n) => [n.id, n]) : []);
  const nodeOf = async (id) => drawn.get(id) ?? (await get("node", { domain, id })).node;
  const mastered = await Promise.all(ids.map(nodeOf));
  if (goal.length) {
    const plan = await post("plan", { ...asked, goals: byNumber(goal) });
    return { plan, mastered, next: plan.steps.slice(0, 1), notes: plan.notes };
  }
  const { suggestions, notes } = await post("recommend", { ...asked, k: SUGGESTIONS });
  return { plan: null, mastered, next: suggestions, notes };
}

function removable(list, nodes) {
  return nodes.map(({ id, name }) => {
    const chip = button([name, element("small", {}, "×")], () => toggle(list, id), `chip ${list}`);
    chip.ariaLabel = `Remove ${name}`;
    return chip;
  });
}

function tickable({ id, name }) {
  const box = { type: "checkbox", ariaLabel: `I have mastered ${name}`, onchange: () => add("mastered", id) };
  return element("div", { className: "step" }, element("input", box), button(name, () => choose(id), "plain"));
}

function suggestion(concept) {
  return [tickable(concept), note(concept.reason)];
}

function stages(plan) {
  const steps = new Map(plan.steps.map((step) => [step.id, step]));
  const size = `${counted(steps.size, "concept")} in ${counted(plan.stages.length, "stage")}`;
  const items = plan.stages.map((ids) => element("li", {}, ids.map((id) => tickable(steps.get(id)))));
  return [element("h3", {}, "Plan", element("small", {}, size)), element("ol", { id: "plan" }, items)];
}
