// A text box that offers nodes as you type, by mouse or keyboard.

import { element, fill } from "./dom.js";

const MOST_OFFERED = 8;
const TYPING_PAUSE = 120;
const UNSPACED_SCRIPT = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** `find(text)` gives the nodes to offer, or a promise of them. It returns a function that empties the box. */
export function picker(input, find, onPick) {
  const list = element("ul", { id: `${input.id}-options`, role: "listbox", hidden: true });
  let [offered, active, remark, timer, looking] = [[], -1, "", null, null];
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
        hasNamesake(node, offered)
          ? element("small", { className: "hint" }, node.hint || `${node.group ?? node.type} · #${node.id}`)
          : element("small", {}, node.group ?? node.type),
      ),
    );
    fill(list, remark && element("li", { className: "note", role: "status" }, remark), options);
    list.hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
    input.setAttribute("aria-activedescendant", (isOpen && options[active]?.id) || "");
  }

  function clear() {
    [input.value, offered, active] = ["", [], -1];
    paint(false);
  }

  function pick(node) {
    clear();
    onPick(node);
  }

  async function look() {
    const text = input.value.trim();
    const found = await (text ? offersFor(text, find) : { offered: [], active: -1 });
    if (text !== input.value.trim()) return;
    ({ offered, active, remark } = found);
    paint(Boolean(text) && document.activeElement === input);
  }

  input.oninput = () => {
    clearTimeout(timer);
    looking = new Promise((done) => (timer = setTimeout(() => done(look()), TYPING_PAUSE)));
  };
  input.onblur = () => paint(false);
  input.onkeydown = async (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape" && !list.hidden) {
      event.stopPropagation();
      paint(false);
    }
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && offered.length) {
      event.preventDefault();
      active = active < 0 && step < 0 ? offered.length - 1 : (active + step + offered.length) % offered.length;
      paint(true);
    }
    if (event.key === "Enter") {
      await looking; // A quick typist must not get what was offered for the first letters.
      if (active >= 0) pick(offered[active]);
      else if (input.value.trim()) look();
    }
  };
  return clear;
}

/** Enter takes the `active` one. That is never a node that is merely near, nor one of two namesakes. */
async function offersFor(text, find) {
  try {
    const nodes = await find(text);
    const named = nodes.filter((node) => isNamedBy(text, node));
    const offered = [...new Set([...named, ...nodes])].slice(0, MOST_OFFERED);
    if (!offered.length) return { offered, active: -1, remark: "Nothing matches." };
    if (!named.length) return { offered, active: -1, remark: "Nothing has that name. The nearest are:" };
    if (hasNamesake(named[0], named)) return { offered, active: -1, remark: "Which one?" };
    return { offered, active: 0, remark: "" };
  } catch (error) {
    return { offered: [], active: -1, remark: error.message };
  }
}

function hasNamesake(node, nodes) {
  return nodes.some((other) => other !== node && other.name.toLowerCase() === node.name.toLowerCase());
}

/** Whether the text is the node's id, or its name from the start of any word. */
function isNamedBy(text, { id, name }) {
  const [typed, own] = [plainWords(text), plainWords(name)];
  return text === `#${id}` || ` ${own}`.includes(` ${typed}`) || (UNSPACED_SCRIPT.test(typed) && own.includes(typed));
}

/** Without case, accents and the punctuation between words. The signs of C++ and C# stay. */
function plainWords(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'’]/g, "");
  return bare.replace(/[\s\-_/.,:;()]+/g, " ").trim() || text;
}

/** The nodes whose names hold the text, those where it comes earliest first. */
export function namedLike(text, nodes) {
  return nodes
    .map((node) => ({ node, at: plainWords(node.name).indexOf(plainWords(text)) }))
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
