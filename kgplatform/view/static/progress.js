// A student's goals and mastered concepts in each course. They outlast Back and the browser's tab.
//
// The tab works on a copy of its own, so that following someone's link destroys nothing saved.

const NOTHING = { goal: [], mastered: [] };

const keyOf = (domain) => `progress of ${domain.toLowerCase()}`;
const readFrom = (storage, domain) => JSON.parse(storage.getItem(keyOf(domain)));
const writeTo = (storage, domain, { goal, mastered }) =>
  storage.setItem(keyOf(domain), JSON.stringify({ goal, mastered }));

export const isEmpty = ({ goal, mastered }) => !goal.length && !mastered.length;
export const isSame = (a, b) => JSON.stringify([a.goal, a.mastered]) === JSON.stringify([b.goal, b.mastered]);

export function progressIn(domain) {
  return readFrom(sessionStorage, domain) ?? readFrom(localStorage, domain) ?? NOTHING;
}

/** What the browser has saved, if this tab shows something else. */
export function savedInstead(domain) {
  const saved = readFrom(localStorage, domain) ?? NOTHING;
  return isEmpty(saved) || isSame(saved, progressIn(domain)) ? null : saved;
}

/** Puts this progress in the tab, and saves nothing. */
export function showProgress(domain, progress) {
  writeTo(sessionStorage, domain, progress);
}

export function saveProgress(domain, progress) {
  writeTo(localStorage, domain, progress);
  sessionStorage.removeItem(keyOf(domain));
}

/** A change is saved, unless that would replace other work. */
export function changeProgress(domain, changes) {
  (savedInstead(domain) ? showProgress : saveProgress)(domain, { ...progressIn(domain), ...changes });
}
