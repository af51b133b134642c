// Taking out of a form's lists the choices that the rules would refuse.

import { equal } from "../../src/kit/json";
import { ask } from "../model/table.js";

const MOST_VARIANTS = 200;

/**
 * A list is tried with what precedes it, so that an earlier field can always be changed. If none of its choices
 * passes, the fault lies elsewhere, and it stays whole.
 * @param {Field} field
 * @param {(args: Json) => Order} orderWith
 */
export function rehearse(field, orderWith) {
  let turn = 0;
  async function narrow() {
    const [mine, trials] = [++turn, trialsOf(field)];
    const variants = trials.flatMap(({ variants }) => variants.map((args) => orderWith(args).args));
    if (!variants.length || variants.length > MOST_VARIANTS) return;
    const { accepted } = await ask("rehearsal", { body: { type: orderWith({}).type, variants } }).catch(() => ({}));
    if (mine !== turn || !accepted) return;
    const before = field.read();
    for (const { list, values } of trials) {
      const passed = accepted.splice(0, values.length);
      list.refuse?.(passed.includes(true) ? values.filter((_, index) => !passed[index]) : []);
    }
    field.refresh?.({});
    if (!equal(before, field.read())) field.node.dispatchEvent(new Event("input", { bubbles: true }));
  }
  field.node.addEventListener("change", narrow);
  narrow();
}

/** @param {Field} field */
function trialsOf(field) {
  const [slots, given] = [field.slots ?? [], field.read()];
  return slots.flatMap(({ name }, rank) => {
    const list = field.child?.(name);
    const needed = slots.slice(rank + 1).filter(({ required }) => required);
    if (!list?.offered || needed.some((slot) => field.child?.(slot.name)?.offered)) return [];
    const others = [...slots.slice(0, rank), ...needed].map((slot) => [slot.name, given[slot.name]]);
    const values = list.offered();
    return { list, values, variants: values.map((value) => ({ ...Object.fromEntries(others), [name]: value })) };
  });
}
