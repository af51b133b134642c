// Redrawing in place, so that focus, selection, scroll and typed text survive whatever the table does.
// A handler in a morphed tree must find its element through the event: the one it was built on may be discarded.

import { render } from "preact";
import { nodes } from "./dom.js";

const HANDLERS = /** @type {const} */ (["onclick", "oninput", "onchange"]);

/** @param {Node} node */
const keyOf = (node) => (node instanceof Element ? node.getAttribute("data-key") : null);

/** @param {Node} parent @param {Child[]} children */
export function morph(parent, ...children) {
  const unclaimed = childrenByIdentity(parent);
  const wanted = nodes(children).map((fresh) => {
    const old = unclaimed.get(identity(fresh))?.shift();
    return old ? update(old, fresh) : fresh;
  });
  for (const old of [...unclaimed.values()].flat()) old.remove();
  wanted.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

/** @param {Node} node */
const identity = (node) => `${node.nodeName} ${keyOf(node)}`;

/** @param {Node} parent */
function childrenByIdentity(parent) {
  /** @type {Map<string, ChildNode[]>} */
  const found = new Map();
  for (const node of parent.childNodes) found.set(identity(node), [...(found.get(identity(node)) ?? []), node]);
  return found;
}

/** @param {Node} old @param {Node} fresh */
function update(old, fresh) {
  if (old === fresh) return old;
  if (fresh.vnode) return (render(fresh.vnode(), old), old);
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return old;
  }
  const [target, source] = /** @type {HTMLElement[]} */ ([old, fresh]);
  for (const name of target.getAttributeNames()) if (!source.hasAttribute(name)) target.removeAttribute(name);
  for (const { name, value } of source.attributes) {
    if (target.getAttribute(name) === value) continue;
    // The Content-Security-Policy forbids the attribute, but not the property.
    if (name === "style") target.style.cssText = value;
    else target.setAttribute(name, value);
  }
  for (const name of HANDLERS) Object.assign(target, { [name]: source[name] });
  morph(target, [...source.childNodes]);
  return old;
}
