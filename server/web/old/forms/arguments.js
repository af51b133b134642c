// An argument that a form asks for only while the others call for it, such as a test's opponent.

import { isShown, read, scopeOf } from "../screen/scope.js";

/** @param {Field} field @param {Slot} slot @param {Argument} argument @param {FormContext} context @returns {Field} */
export function askedWhen(field, slot, argument, { game, shared }) {
  const input = field.node.querySelector("input");
  let isTyped = slot.value !== undefined;
  input?.addEventListener("input", () => (isTyped = true));
  return {
    node: field.node,
    read: () => (field.node.hidden ? undefined : field.read()),
    // It must not be narrowed by a rehearsal, and neither must the lists that decide whether it is asked.
    offered: () => [],
    refresh(args) {
      const scope = scopeOf(/** @type {Game} */ (game), args.character, { args, ...(shared && { shared }) });
      field.refresh?.(args);
      field.node.hidden = !isShown(argument, scope);
      if (input && argument.current && !isTyped) input.value = read(argument.current, scope) ?? "";
    },
  };
}
