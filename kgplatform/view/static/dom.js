// Builds the page from elements and text nodes. Nothing is ever parsed as HTML.

export const byId = (id) => document.getElementById(id);

/** `properties` are set on the element; those with a hyphen become attributes. */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) made.setAttribute(name, value);
    else made[name] = value;
  }
  fill(made, ...children);
  return made;
}

/** Replaces the children. Lists are flattened, and what is false, null or empty is left out. */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

export function button(content, onclick, className = "") {
  return element("button", { type: "button", className, onclick }, content);
}

/** What a click replaces must not take the second click of a double click. */
export function ignoreDoubleClicks(region) {
  const ignore = (event) => {
    if (event.detail < 2 || !event.target.closest("button, [type=checkbox]") || event.target.closest("th")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  region.addEventListener("click", ignore, { capture: true });
}

export function note(text) {
  return element("p", { className: "note" }, text);
}

export function swatch(colour) {
  const dot = element("span", { className: "swatch" });
  dot.style.setProperty("--colour", colour);
  return dot;
}

export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function toggled(list, item) {
  return list.includes(item) ? list.filter((each) => each !== item) : [...list, item];
}
