// Looking ahead at a form's command: who will see it, and what its sender should know first.

import { useEffect, useRef, useState } from "preact/hooks";
import { t, typeset } from "../kit/language";
import type { Problem } from "../link/http";
import { send } from "../link/outbox";
import { ask, live, table } from "../model/table";
import type { Order, Preview } from "../protocol/commands";
import { FormDialog, type FormDialogProps } from "./form";

const TYPING_MS = 150;

/** `isFresh` is false while what it holds is about an earlier order. */
export type Foresight = { preview?: Preview; problem?: Problem; isFresh: boolean; refresh: () => void };

/** Previews an order whenever it or the table changes. Only the latest answer is used. */
export function usePreview(order: Order | undefined): Foresight {
  const key = JSON.stringify(order);
  const [answer, setAnswer] = useState<{ key?: string; preview?: Preview; problem?: Problem }>({});
  const [tries, setTries] = useState(0);
  const delay = useRef(0);
  // Its own entry would make it refused a moment before the form closes.
  const isSending = table.sending.value;

  useEffect(() => {
    if (!order || isSending) return;
    let isLatest = true;
    const look = () =>
      ask("preview", { body: order }).then(
        (preview) => isLatest && setAnswer({ key, preview }),
        (problem) => isLatest && setAnswer({ key, problem }),
      );
    const timer = setTimeout(look, delay.current);
    delay.current = TYPING_MS;
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [key, table.seq.value, isSending, tries]);

  const { preview, problem } = order ? answer : {};
  return { preview, problem, isFresh: answer.key === key, refresh: () => setTries((count) => count + 1) };
}

export function Audience({ order, preview }: { order: Order; preview?: Preview }) {
  if (!preview) return null;
  const args = JSON.stringify(order.args);
  const isAboutASecret =
    order.args.hidden ||
    order.args.alias ||
    Object.entries(live.characters.value).some(([id, { hidden }]) => hidden && args.includes(id));
  const everyone =
    isAboutASecret && order.args.hidden !== false
      ? t("Toute la table le verra, hormis les fiches cachées.", "The whole table will see it, but no hidden sheet.")
      : t("Toute la table le verra.", "The whole table will see it.");
  // Under the words that are being taken down, "it" would seem to mean them.
  const theAct = t("Toute la table saura que vous l’avez fait.", "The whole table will know that you did it.");
  return (
    <p class="audience">{preview.seen_by ? typeset(preview.seen_by.text) : preview.confirmation ? theAct : everyone}</p>
  );
}

export const Warnings = ({ preview }: { preview?: Preview }) => (
  <>
    {preview?.notices?.map((text) => (
      <p class="notice">{typeset(text)}</p>
    ))}
  </>
);

/** A name or a reason that is yet to be typed changes nothing to who will see it. */
export function drafted({ args, ...order }: Order): Order {
  const blanks = Object.keys(args).filter((name) => ["name", "reason"].includes(name) && args[name] === undefined);
  return { ...order, args: { ...args, ...Object.fromEntries(blanks.map((name) => [name, "…"])) } };
}

type SendingProps = Omit<FormDialogProps, "buttons" | "summary"> & {
  order: Order;
  label: string;
  run?: () => unknown;
  /** From a caller that reads the preview too. */
  foresight?: Foresight;
};

/** A form with one button, which sends its command. */
export function SendingDialog({ order, label, run = () => send(order), foresight, ...form }: SendingProps) {
  const own = usePreview(foresight ? undefined : drafted(order));
  const { preview, problem } = foresight ?? own;
  const summary = (
    <div class="ahead" aria-live="polite">
      {/* A form that is merely unfinished is not worth a warning. */}
      {problem?.status === 409 && problem.code !== "edit_conflict" && <p class="notice">{typeset(problem.message)}</p>}
      <Warnings preview={preview} />
      <Audience order={order} preview={preview} />
    </div>
  );
  return <FormDialog {...form} summary={summary} buttons={[{ label, run }]} />;
}
