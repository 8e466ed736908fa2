// What is on the screen is in the address, so every view has a link and Back works.

const TEXTS = ["domain", "tab", "q", "cypher", "scope", "view", "node"];
const LISTS = ["around", "hide", "goal", "mastered"];

export function current() {
  const found = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries([
    ...TEXTS.map((name) => [name, found.get(name)]),
    ...LISTS.map((name) => [name, found.getAll(name)]),
  ]);
}

/** Changes part of the state. A small step, such as choosing a node, adds nothing to Back. */
export function go(changes, { isSmall = false } = {}) {
  open({ ...current(), ...changes }, { isSmall });
}

export function open(state, { isSmall = false } = {}) {
  const pairs = Object.entries(state).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => [name, each]),
  );
  history[isSmall ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(pairs)}`);
  dispatchEvent(new PopStateEvent("popstate"));
}

export const choose = (node) => go({ node }, { isSmall: true });
