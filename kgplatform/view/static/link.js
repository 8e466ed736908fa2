// What is on the screen is in the address, so every view has a link and Back works.

import { isEmpty, isSame, progressIn, showProgress } from "./progress.js";

const TEXTS = ["domain", "tab", "q", "reading", "cypher", "scope", "view", "node"];
const LISTS = ["among", "around", "hide", "goal", "mastered"];
const VISITED = "visited";

/** A student's progress is not part of a view, so Back does not undo it. */
export function current() {
  const state = inAddress();
  return state.domain ? { ...state, ...progressIn(state.domain) } : state;
}

/** Changes part of the state. A small step, such as choosing a node, adds nothing to Back. */
export function go(changes, { isSmall = false } = {}) {
  open({ ...current(), ...changes }, { isSmall });
}

export function open(state, { isSmall = false } = {}) {
  history[isSmall ? "replaceState" : "pushState"](VISITED, "", addressOf(state));
  dispatchEvent(new PopStateEvent("popstate"));
}

/** The view for a new result. In a narrow window, it would be lost among the other nodes. */
export function viewForResult() {
  return current().view === "focus" || matchMedia("(max-width: 820px)").matches ? "focus" : null;
}

export const choose = (node) => go({ node }, { isSmall: true });

/** Takes the progress from a link that is newly opened, and brings any other address up to date. */
export function arrive() {
  const state = inAddress();
  if (!state.domain) return;
  const isFromLink = history.state !== VISITED && !isEmpty(state);
  if (isFromLink && !isSame(state, progressIn(state.domain))) showProgress(state.domain, state);
  history.replaceState(VISITED, "", addressOf(current()));
}

function inAddress() {
  const found = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries([
    ...TEXTS.map((name) => [name, found.get(name)]),
    ...LISTS.map((name) => [name, found.getAll(name)]),
  ]);
}

/** Only a link to the Study tab passes on what its sender has mastered. */
function addressOf(state) {
  const shared = state.tab === "study" ? state : { ...state, goal: [], mastered: [] };
  const pairs = Object.entries(shared).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => [name, each]),
  );
  return `#${new URLSearchParams(pairs)}`;
}
