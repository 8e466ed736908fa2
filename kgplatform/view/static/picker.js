// A text box that offers nodes as you type, by mouse or keyboard.

import { element, fill } from "./dom.js";

const MOST_OFFERED = 8;
const TYPING_PAUSE = 120;

/** `find(text)` gives the nodes to offer, or a promise of them. */
export function picker(input, find, onPick) {
  const list = element("ul", { id: `${input.id}-options`, role: "listbox", hidden: true });
  let [offered, active, timer, looking] = [[], 0, null, null];
  input.after(list);
  input.role = "combobox";
  input.setAttribute("aria-controls", list.id);
  input.setAttribute("aria-expanded", false);

  function paint(isOpen) {
    const options = offered.map((node, index) =>
      element(
        "li",
        {
          id: `${list.id}-${index}`,
          role: "option",
          "aria-selected": index === active,
          onmousedown: (event) => (event.preventDefault(), pick(node)),
        },
        element("span", {}, node.name),
        element("small", {}, node.group ?? node.type),
      ),
    );
    fill(list, options.length ? options : element("li", { className: "note" }, "Nothing matches."));
    list.hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
    input.setAttribute("aria-activedescendant", (isOpen && options[active]?.id) || "");
  }

  function pick(node) {
    [input.value, offered] = ["", []];
    paint(false);
    onPick(node);
  }

  async function look() {
    const text = input.value;
    const found = text.trim() ? await find(text.trim()) : [];
    if (text !== input.value) return;
    [offered, active] = [found.slice(0, MOST_OFFERED), 0];
    paint(Boolean(text.trim()) && document.activeElement === input);
  }

  input.oninput = () => {
    clearTimeout(timer);
    looking = new Promise((done) => (timer = setTimeout(() => done(look()), TYPING_PAUSE)));
  };
  input.onblur = () => paint(false);
  input.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") paint(false);
    if (step && offered.length) {
      event.preventDefault();
      active = (active + step + offered.length) % offered.length;
      paint(true);
    }
    if (event.key === "Enter") {
      await looking; // A quick typist must not get what was offered for the first letters.
      if (offered.length) pick(offered[active]);
    }
  };
}

/** The nodes whose names hold the text, those where it comes earliest first. */
export function namedLike(text, nodes) {
  const plain = (words) => words.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return nodes
    .map((node) => ({ node, at: plain(node.name).indexOf(plain(text)) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at || a.node.name.length - b.node.name.length)
    .map(({ node }) => node);
}

export function focusOnSlash(input) {
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("textarea, input:not([type=checkbox])")) return;
    event.preventDefault();
    input.focus();
  });
}
