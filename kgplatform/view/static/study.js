// The Study tab: a goal, what is mastered, and from those the plan and the next concept.

import { post } from "./api.js";
import { button, byId, counted, element, fill, note, toggled } from "./dom.js";
import { choose, current, go } from "./link.js";
import { goneNote, lookUp } from "./nodes.js";
import { changeProgress, saveProgress, savedInstead } from "./progress.js";
import { takeaway } from "./takeaway.js";

const SUGGESTIONS = 3;

export function toggle(list, id) {
  const state = current();
  changeProgress(state.domain, { [list]: toggled(state[list], id) });
  repaint();
}

export function add(list, id) {
  if (!current()[list].includes(id)) toggle(list, id);
}

function repaint() {
  const leaving = current().view === "schema" ? { view: null, node: null } : {};
  go({ ...leaving, tab: "study" }, { isSmall: true });
}

let latest = { key: null };

export const studyPanel = {
  inputs: {},

  /** The same state gets the same object, so that the graph is not framed again. */
  async load(state, overview) {
    const saved = savedInstead(state.domain);
    const key = JSON.stringify([state.domain, state.goal, state.mastered, saved]);
    if (key !== latest.key || overview !== latest.overview) {
      latest = { key, overview, saved, ...(await study(state, overview)) };
    }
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

  show({ plan, next, mastered, notes, gone, saved }) {
    const boxes = () => [...byId("study-result").querySelectorAll("input")];
    const focused = boxes().indexOf(document.activeElement);
    fill(byId("study-notices"), saved && otherProgress(saved), gone.length && leftOut(gone));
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
  const [goals, known] = await Promise.all([goal, ids].map((each) => lookUp(domain, each, overview)));
  const byNumber = ({ found }) => found.map(({ id }) => `#${id}`);
  const asked = { domain, mastered: byNumber(known) };
  const given = { mastered: known.found, gone: [...new Set([...goals.gone, ...known.gone])] };
  if (goals.found.length) {
    const plan = await post("plan", { ...asked, goals: byNumber(goals) });
    return { ...given, plan, next: plan.steps.slice(0, 1), notes: plan.notes };
  }
  const { suggestions, notes } = await post("recommend", { ...asked, k: SUGGESTIONS });
  return { ...given, plan: null, next: suggestions, notes };
}

function notice(text, ...buttons) {
  return element("div", { className: "notice" }, element("p", {}, text), element("div", { className: "row" }, buttons));
}

function otherProgress(saved) {
  const keep = (progress) => () => (saveProgress(current().domain, progress ?? current()), repaint());
  const size = `${counted(saved.goal.length, "goal")} and ${saved.mastered.length} mastered`;
  return notice(
    `This came from a link. Your own progress, with ${size}, is still saved.`,
    button("Return to mine", keep(saved)),
    button("Replace mine with this", keep(null)),
  );
}

function leftOut(gone) {
  const forgetThem = () => {
    const { domain, goal, mastered } = current();
    const kept = (ids) => ids.filter((id) => !gone.includes(id));
    changeProgress(domain, { goal: kept(goal), mastered: kept(mastered) });
    repaint();
  };
  return notice(goneNote(gone), button("Dismiss", forgetThem));
}

function removable(list, nodes) {
  return nodes.map(({ id, name }) => {
    const chip = button([name, element("small", {}, "×")], () => toggle(list, id), `chip ${list}`);
    chip.ariaLabel = `Remove ${name}`;
    return chip;
  });
}

/** A step's `label` has its id too, where two concepts share a name. */
function tickable(concept) {
  const [id, name] = [concept.id, concept.label ?? concept.name];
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
  const columns = ["stage", "id", "name", "reason"];
  const table = { columns, rows: plan.steps.map((step) => columns.map((column) => step[column])) };
  return [
    element("h3", {}, "Plan", element("small", {}, size)),
    element("ol", { id: "plan" }, items),
    takeaway("study plan", { table, json: plan }),
  ];
}
