// A form that waits for the server, shows its refusal beside the field at fault, and keeps what was typed.

import { openDialog } from "../kit/dialog.js";
import { h, uniqueId } from "../kit/dom.js";
import { capitalised } from "../../src/kit/language";
import { Problem } from "../../src/link/http";

/**
 * @typedef {object} Plan
 * @property {Child} content
 * @property {Record<string, Field | undefined>} [fields] By the path under which a problem names them; "" is the rest.
 * @property {{ label: Child, run: () => Promise<unknown>, look?: string, staysOpen?: boolean }[]} buttons The first answers to Enter.
 * @property {Child} [links]
 * @property {Child} [summary] What to read before pressing a button. It stays in sight with them.
 * @property {() => void} [done]
 */

/** @param {Plan} plan */
export function form({ content, fields = {}, buttons, links, summary, done }) {
  const controls = buttons.map(({ label, look }, index) =>
    h(`button.button.${look ?? (index ? "" : "primary")}`, { type: "submit", value: index }, label),
  );
  const footer = h("div.buttons", {}, summary, h("div.inline", {}, controls));
  const node = h("form", { novalidate: true, onsubmit: submit }, content, links, footer);

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    const fault = node.querySelector(".fault:not([hidden])");
    if (fault || node.hasAttribute("aria-busy")) return fault?.scrollIntoView({ block: "center" });
    const { run, staysOpen } = buttons[Number(event.submitter?.getAttribute("value") ?? 0)];
    node.setAttribute("aria-busy", "true");
    try {
      await run();
      clear();
      if (!staysOpen) done?.();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      blame(error);
    } finally {
      node.removeAttribute("aria-busy");
    }
  }

  function clear() {
    node.querySelector(".error:not(.fault)")?.remove();
    node.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
  }

  /** Shows it, and leaves the focus to whoever is typing. @param {Problem} problem */
  function point(problem) {
    clear();
    const place = locate(fields, problem.field)?.node;
    const note = h("p.error", { role: "alert", id: uniqueId() }, place ? withoutPath(problem) : problem.message);
    if (!place) return void footer.prepend(note);
    place.append(note);
    place.closest("details")?.setAttribute("open", "");
    const control = /** @type {HTMLElement | null} */ (place.querySelector("input, select, textarea"));
    control?.setAttribute("aria-invalid", "true");
    control?.setAttribute("aria-describedby", note.id);
    return { note, control };
  }

  /** @param {Problem} problem */
  function blame(problem) {
    const shown = point(problem);
    shown?.control?.focus();
    shown?.note.scrollIntoView({ block: "center" });
  }

  return { node, blame, point, clear, controls };
}

/** A form in a dialog, which closes once the server has accepted it. @param {string} title @param {Plan} plan */
export function openForm(title, plan) {
  const made = form({ ...plan, done: () => (dialog.close(), plan.done?.()) });
  const dialog = openDialog(title, made.node);
  // A phone's keyboard should rise only where something has to be typed.
  const blank = [...made.node.querySelectorAll("input"), ...made.node.querySelectorAll("textarea")].find(
    (control) => control.hasAttribute("aria-required") && !control.value,
  );
  (blank ?? made.controls[0]).focus({ preventScroll: true });
  return { ...made, dialog };
}

/**
 * The deepest visible field on a problem's path.
 * @param {Record<string, Field | undefined>} fields
 * @param {string} path
 */
function locate(fields, path) {
  const prefix = Object.keys(fields).find((name) => name && `${path}.`.startsWith(`${name}.`)) ?? "";
  let [field, found] = [fields[prefix], prefix ? fields[prefix] : undefined];
  let name = "";
  for (const step of path.slice(prefix.length).replace(/^\./, "").split(".")) {
    // A name that a user chose may itself hold dots.
    const child = field?.child?.(name + step);
    [field, name] = child ? [child, ""] : [field, `${name}${step}.`];
    if (child && !child.node.hidden) found = child;
  }
  return found;
}

/** Beside its field, a message need not name it. @param {Problem} problem */
export function withoutPath({ message, field }) {
  return message.startsWith(field) ? capitalised(message.slice(field.length).replace(/^\s?:\s/, "")) : message;
}
