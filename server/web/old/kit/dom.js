// Building elements. Text only ever becomes a text node, so nothing that a user wrote is read as markup.

/**
 * `h("button.primary", { onclick }, "Roll")`. Attributes that are false or missing are left out.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Json} [attributes]
 * @param {Child[]} children
 * @returns {ElementOf<Selector>}
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (!classes.length) element.removeAttribute("class");
  return /** @type {ElementOf<Selector>} */ (dress(element, attributes, children));
}

/** @param {string} tag @param {Json} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {HTMLElement | SVGElement} element @param {Json} attributes @param {Child[]} children */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) Object.assign(element, { [name]: value });
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child} child @returns {Node[]} */
export function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [document.createTextNode(String(child))] : [];
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...nodes(children));
}

/** @param {Child} label @param {(event: MouseEvent) => unknown} onclick @param {string} [look] @param {Json} [more] */
export function button(label, onclick, look = "", more = {}) {
  return h(`button.button.${look}`, { type: "button", onclick, ...more }, label);
}

/** @param {string} title @param {Child[]} children */
export function panel(title, ...children) {
  return h("section.panel", {}, h("h2", {}, title), children);
}

let lastId = 0;
export const uniqueId = () => `id-${++lastId}`;
