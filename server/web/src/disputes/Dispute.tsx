// Contesting an entry, and ruling on it. An undo, a correction or a reroll shows its consequences first.

import { type Signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { openEditor } from "../characters/open";
import { ArgumentFields } from "../commands/ArgumentFields";
import { useArguments } from "../commands/arguments";
import { Form } from "../forms/form";
import { bind, TextField } from "../forms/inputs";
import { Audience, SendingDialog, usePreview, Warnings } from "../forms/previews";
import { facesIn, RealDiceField } from "../forms/real-dice";
import { Button } from "../kit/controls";
import { Dialog, openDialog, useClose } from "../kit/dialog";
import type { Json } from "../kit/json";
import { capitalised, say, t, typeset } from "../kit/language";
import { Problem } from "../link/http";
import { send } from "../link/outbox";
import { commandOf, labelOf } from "../model/catalogue";
import { isWide } from "../model/navigation";
import { ask, live, nameOf, rollsRealDice } from "../model/table";
import type { Order, Preview } from "../protocol/commands";
import type { Entry } from "../protocol/entries";
import { Case } from "./Case";
import { Consequences, tally } from "./Consequences";
import { RulingChoice } from "./RulingChoice";
import { type Ruling, rulingsOn } from "./rulings";
import "../css/disputes.css";

export function openDispute(type: Ruling | "contest", entry: Entry) {
  openDialog(type === "contest" ? <Contest entry={entry} /> : <Dispute start={type} entry={entry} />);
}

const captionOf = (type: string) => say(commandOf(type).caption);
const titleOf = (type: string, { seq }: Entry) => `${captionOf(type)} ${t(`l’entrée n°\u00a0${seq}`, `entry ${seq}`)}`;

/** It starts empty: a ruling is public and in the GM's name, so it never starts from a member's words. */
const Reason = ({ reason }: { reason: Signal<string | undefined> }) => (
  <TextField label={labelOf("reason")} path="reason" required {...bind(reason)} />
);

function Contest({ entry }: { entry: Entry }) {
  const reason = useSignal<string | undefined>(undefined);
  const order = { type: "contest", args: { entry: entry.seq, reason: reason.value } };
  return (
    <SendingDialog title={titleOf("contest", entry)} order={order} label={captionOf("contest")}>
      <Case entry={entry} />
      <Reason reason={reason} />
    </SendingDialog>
  );
}

/** A phone's keyboard would hide the consequences, which are to be read first. */
const firstStop = (dialog: HTMLDialogElement) =>
  dialog.querySelector<HTMLElement>(isWide.peek() ? "input[aria-required]" : ":checked, [type=submit]");

function Dispute({ start, entry }: { start: Ruling; entry: Entry }) {
  const close = useClose();
  const ruling = useSignal(start);
  const correction = useSignal<Json>({});
  const settle = useRef<(() => Promise<Json>) | undefined>(undefined);
  /** The later entries that could stand, and that the GM strikes out all the same. */
  const struck = useSignal<number[]>([]);
  const [reason, faces] = [useSignal<string | undefined>(undefined), useSignal<string | undefined>(undefined)];
  const outlook = useRef<HTMLElement>(null);

  function draft(): Order {
    const type = ruling.value;
    const amending = type !== "uphold" && {
      args: type === "correct" ? correction.value : undefined,
      drop: struck.value,
    };
    return { type, args: { entry: entry.seq, ...amending, reason: "…" } };
  }

  const order = draft();
  const { refresh, isFresh, ...answer } = usePreview(order);
  /** What the GM has been shown, and so agrees to. */
  const shown = useRef<{ order?: Order; preview?: Preview; problem?: Problem }>({});
  if (isFresh) shown.current = { order, ...answer };
  const { preview, problem } = shown.current.order?.type === order.type ? shown.current : {};
  const isAmending = order.type !== "uphold";
  const needsDice = preview ? isAmending && !preview.patch : order.type === "reroll";

  /** The form may have changed since its last preview. */
  async function agreed() {
    const seen = preview?.drop ?? [];
    if (preview && JSON.stringify(shown.current.order) === JSON.stringify(draft())) return shown.current.preview?.drop;
    const { drop = [] }: Preview = await ask("preview", { body: draft() });
    if (drop.every((seq) => seen.includes(seq) || struck.value.includes(seq))) return drop;
    throw new Problem({ code: "dependants" });
  }

  async function confirm() {
    if (ruling.value === "correct" && settle.current) correction.value = await settle.current();
    const { type, args } = draft();
    try {
      const drop = type === "uphold" ? undefined : await agreed();
      const dice = needsDice ? facesIn(faces.value) : undefined;
      await send({ type, args: { ...args, reason: reason.value, drop }, dice });
    } catch (refusal) {
      if (refusal instanceof Problem && refusal.code === "dependants") {
        refusal.message = t(
          "Les conséquences ont changé entre-temps. Relisez-les, puis confirmez.",
          "The consequences have changed in the meantime. Read them again, then confirm.",
        );
        refresh();
      }
      throw refusal;
    }
  }

  function choose(type: Ruling) {
    struck.value = [];
    ruling.value = type;
  }

  function retry() {
    // A refusal hides the list, and with it the boxes that may have caused it.
    if (!problem?.inconclusive) struck.value = [];
    refresh();
  }

  /** It shows beside its field. */
  const mistake = order.type === "correct" && problem?.field && problem.status !== 409 ? problem : undefined;
  const summary = (
    <div class="ahead" aria-live="polite">
      {problem && !mistake && <WaysOn problem={problem} entry={entry} retry={retry} />}
      <Warnings preview={preview} />
      {preview && isAmending && (
        <Button look="quiet tally" onClick={() => outlook.current?.scrollIntoView({ block: "start" })}>
          {tally(preview)}
        </Button>
      )}
      <Audience order={{ type: order.type, args: {} }} preview={preview} />
    </div>
  );
  const label = isAmending ? t("Confirmer", "Confirm") : captionOf("uphold");

  return (
    <Dialog title={titleOf(order.type, entry)} look="dispute" focus={firstStop}>
      <Form
        foreseen={mistake}
        summary={summary}
        buttons={[{ label, run: confirm, disabled: Boolean(problem) }]}
        onDone={close}
      >
        <div class="hearing">
          <Case entry={entry} />
          <RulingChoice among={rulingsOn(entry)} value={ruling.value} onChange={choose} />
          {order.type === "correct" && <Correction entry={entry} changed={correction} settle={settle} />}
          {needsDice && (
            <details open={rollsRealDice()}>
              <summary>{t("Vrais dés", "Real dice")}</summary>
              <RealDiceField {...bind(faces)} />
            </details>
          )}
          <Reason reason={reason} />
        </div>
        <section class="outlook" ref={outlook} aria-busy={!isFresh}>
          <Consequences ruling={ruling.value} preview={preview} hasFailed={Boolean(problem)} {...bind(struck)} />
        </section>
      </Form>
    </Dialog>
  );
}

type CorrectionProps = { entry: Entry; changed: Signal<Json>; settle: { current?: () => Promise<Json> } };

/** The fields of the entry's own command. `changed` follows the arguments that the GM has changed. */
function Correction({ entry, changed, settle }: CorrectionProps) {
  const form = useArguments({ type: "correct", args: { entry: entry.seq } });
  useLayoutEffect(() => {
    changed.value = form.args;
  }, [JSON.stringify(form.args)]);
  settle.current = form.resolved && form.confirm;
  return form.problem ? <p class="notice">{typeset(form.problem.message)}</p> : <ArgumentFields form={form} />;
}

/** After a refusal. The other rulings are still there to be chosen. */
function WaysOn({ problem, entry, retry }: { problem: Problem; entry: Entry; retry: () => void }) {
  const close = useClose();
  const characters = Object.keys(live.characters.value).filter((id) => entry.events.some(({ on }) => on.endsWith(id)));
  return (
    <>
      <p class="notice">{typeset(capitalised(problem.message.replace(/^[a-z_.0-9]+\s?: /, "")))}</p>
      <div class="inline ways">
        <Button onClick={retry}>{t("Réessayer", "Try again")}</Button>
        {characters.map((id) => (
          <Button key={id} look="quiet" onClick={() => (close(), openEditor(id))}>
            {t(`Modifier la fiche : ${nameOf(id)}`, `Edit the sheet: ${nameOf(id)}`)}
          </Button>
        ))}
      </div>
    </>
  );
}
