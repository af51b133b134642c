// Looking ahead at a form's command: who will see it, and what its sender should know first.

/** @import { Plan } from "../forms/form.js" */
import { openForm } from "../forms/form.js";
import { h } from "../kit/dom.js";
import { t, typeset } from "../../src/kit/language";
import { morph } from "../kit/morph.js";
import { send } from "../../src/link/outbox";
import { ask, table, watch } from "../model/table.js";

const TYPING_MS = 150;

/**
 * Previews an order whenever it or the table changes. Only the latest answer is used.
 * @param {() => Order} read
 * @param {(preview: Json | undefined, problem?: import("../link/http.js").Problem) => void} show
 */
export function previewing(read, show) {
  let [turn, timer, seq] = [0, 0, table.seq];

  async function preview() {
    const mine = ++turn;
    const [found, problem] = await ask("preview", { body: read() }).then(
      (reply) => [reply],
      (error) => [undefined, error],
    );
    if (mine === turn) show(found, problem);
  }

  function refresh() {
    seq = table.seq;
    clearTimeout(timer);
    timer = setTimeout(preview, TYPING_MS);
  }

  const unwatch = watch(() => seq === table.seq || table.sending || refresh());
  preview();
  return { refresh, stop: () => (unwatch(), clearTimeout(timer)) };
}

/** @param {Order} order @param {Json | undefined} preview */
export function audience(order, preview) {
  if (!preview) return undefined;
  const args = JSON.stringify(order.args);
  const isAboutASecret =
    order.args.hidden ||
    order.args.alias ||
    Object.entries(table.live.characters).some(([id, { hidden }]) => hidden && args.includes(id));
  const everyone =
    isAboutASecret && order.args.hidden !== false
      ? t("Toute la table le verra, hormis les fiches cachées.", "The whole table will see it, but no hidden sheet.")
      : t("Toute la table le verra.", "The whole table will see it.");
  // Under the words that are being taken down, "it" would seem to mean them.
  const theAct = t("Toute la table saura que vous l’avez fait.", "The whole table will know that you did it.");
  return h(
    "p.audience",
    {},
    preview.seen_by ? typeset(preview.seen_by.text) : preview.confirmation ? theAct : everyone,
  );
}

/** @param {Json | undefined} preview @returns {Child} */
export const notices = (preview) =>
  preview?.notices?.map((/** @type {string} */ text) => h("p.notice", {}, typeset(text)));

/**
 * A form with one button, which sends its command.
 * @param {string} title
 * @param {() => Order} read
 * @param {Pick<Plan, "content" | "fields"> & { label: string, run?: () => Promise<unknown>, follow?: (preview: Json) => void }} plan
 */
export function openSending(title, read, { label, run = () => send(read()), follow, ...plan }) {
  const summary = h("div.ahead", { "aria-live": "polite" });
  const opened = openForm(title, { ...plan, summary, buttons: [{ label, run }] });

  /** A name or a reason that is yet to be typed changes nothing to who will see it. */
  function draft() {
    const { args, ...order } = read();
    const blanks = Object.keys(args).filter((name) => ["name", "reason"].includes(name) && args[name] === undefined);
    return { ...order, args: { ...args, ...Object.fromEntries(blanks.map((name) => [name, "…"])) } };
  }

  const { refresh, stop } = previewing(draft, (preview, problem) => {
    if (preview) follow?.(preview);
    // A form that is merely unfinished is not worth a warning.
    const warning = problem?.status === 409 && problem.code !== "edit_conflict" && h("p.notice", {}, problem.message);
    morph(summary, warning, notices(preview), audience(draft(), preview));
  });
  opened.node.addEventListener("input", refresh);
  opened.dialog.addEventListener("close", stop);
  return opened;
}
