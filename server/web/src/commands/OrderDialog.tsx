// The dialog that a command is sent from: its odds first, then its arguments, then secrecy and real dice.

import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { firstBlank, Form, type FormButton } from "../forms/form";
import { TextField } from "../forms/inputs";
import { Audience, type Foresight, usePreview, Warnings } from "../forms/previews";
import { type Children, classes } from "../kit/controls";
import { Closed, Dialog, useClose } from "../kit/dialog";
import { dig, merge } from "../kit/json";
import { t, typeset } from "../kit/language";
import type { Problem } from "../link/http";
import { send } from "../link/outbox";
import { commandOf } from "../model/catalogue";
import { inWords } from "../model/refusals";
import { isStaff, plays, rollsRealDice, table } from "../model/table";
import type { Order } from "../protocol/commands";
import { type Arguments, withArguments } from "./arguments";
import "./commands.css";
import { Folded } from "./Field";
import { useManner } from "./manner";
import { OddsPanel } from "./Odds";
import { isPlay } from "./rights";

export type OrderProps = Children & {
  title: string;
  /** What is settled. `form` holds the rest. */
  order: Order;
  form: Arguments;
  /** A line under the title. */
  about?: string;
  /** What the table waits for. It may change while the form is open. */
  prompt?: string;
  /** Goes above the odds. */
  head?: ComponentChildren;
  links?: ComponentChildren;
  /** Why it no longer makes sense. */
  gone?: string | false;
  least?: string;
  problem?: Problem;
  /** Until its first preview comes. */
  isLikelyARoll?: boolean;
  /** In place of the odds and of a refusal by the rules. */
  forecast?: (foresight: Foresight) => ComponentChildren;
  focus?: typeof firstBlank;
};

/** A form that comes sooner than this appears whole, with no outline before it. */
const PATIENCE_MS = 300;

/** The outline of a form. */
const Awaiting = ({ prompt, isLikelyARoll, order }: OrderProps) => (
  <div class="awaiting" aria-busy="true">
    {prompt && <p class="awaited-move">{typeset(prompt)}</p>}
    {table.link.value === "down" && (
      <p class="notice">
        {t(
          "Hors ligne : ce formulaire s’ouvrira dès le retour de la liaison.",
          "Offline: this form will open as soon as the link is back.",
        )}
      </p>
    )}
    {(isLikelyARoll || order.type === "answer") && <div class="ghost of-odds" />}
    <div class="ghost" />
    <div class="ghost" />
    <div class="buttons">
      <p class="audience">{t("Chargement…", "Loading…")}</p>
      <div class="ghost" />
    </div>
  </div>
);

export function OrderDialog(props: OrderProps) {
  const { title, form, gone } = props;
  // Its own command takes its move away.
  const [isSent, setSent] = useState(false);
  const [isLate, setLate] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLate(true), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!isSent && (form.problem || gone))
    return <Closed because={form.problem ? inWords(form.problem) : gone || undefined} />;
  return (
    <Dialog title={typeset(title)} look={classes("order", !isLate && "early")}>
      {form.resolved ? <OrderForm {...props} onSend={setSent} /> : <Awaiting {...props} />}
    </Dialog>
  );
}

/** Where the GM's "ask the player" stands among the buttons. A GM mostly asks players for their rolls, and rolls for the rest. */
function askingPlace({ type, args: { character } }: Order, drawsDice: boolean) {
  const { group, role, player_choices, args: schema } = commandOf(type);
  const isAskable = isStaff() && isPlay(type) && type !== "answer" && (group || "character" in schema.properties);
  if (!isAskable || !(drawsDice || player_choices.length)) return "never";
  return role === "player" && (group || (character && !plays(character))) ? "first" : "second";
}

/** A mistake in what was typed, unlike a field that is merely blank so far. */
export function mistakeIn(order: Order, { problem }: Foresight) {
  const isTyped =
    problem?.field && dig(order.type === "answer" ? order.args.args : order.args, problem.field.split("."));
  return problem?.status === 422 && typeof isTyped === "string" && isTyped ? problem : undefined;
}

function OrderForm(props: OrderProps & { onSend: (isSent: boolean) => void }) {
  const {
    order: settled,
    form,
    about,
    prompt,
    head,
    links,
    least,
    problem,
    forecast,
    focus = firstBlank,
    children,
  } = props;
  const whole = (args: Order["args"]): Order => merge({}, withArguments(settled, args));
  const order = whole(form.args);
  const manner = useManner(order, least);
  const [note, setNote] = useState<string | undefined>(undefined);
  const foresight = usePreview(form.isComplete ? { ...order, ...manner.envelope } : undefined);
  const { preview, problem: refusal } = foresight;

  // Only a preview tells whether a command draws dice.
  const drawsDice = useRef(
    props.isLikelyARoll || ["roll", "answer"].includes(order.type) || commandOf(order.type).group,
  );
  if (preview) drawsDice.current = !preview.patch;
  const place = askingPlace(order, drawsDice.current);

  const sending = (wrap: (order: Order) => Order) => async () => {
    const confirmed = wrap(whole(await form.confirm()));
    props.onSend(true);
    await send({ ...confirmed, ...manner.envelope }).catch((error) => {
      props.onSend(false);
      throw error;
    });
  };
  const doIt: FormButton = {
    key: "do",
    label: drawsDice.current ? t("Lancer", "Roll") : t("Valider", "Confirm"),
    run: sending((command) => ({ ...command, dice: manner.dice })),
  };
  const askIt: FormButton = {
    key: "ask",
    label: t("Demander le jet", "Ask for the roll"),
    run: sending((command) => ({ type: "request", args: { command, note } })),
  };

  const anchor = useRef<HTMLDivElement>(null);
  // Enter presses whichever button comes first, so the focus goes along when they change places.
  useLayoutEffect(() => {
    const [dialog, focused] = [anchor.current!.closest("dialog")!, document.activeElement];
    if (!focused?.matches("dialog form :not([type=submit])")) focus(dialog)?.focus({ preventScroll: true });
  }, [place === "first"]);

  // What the first preview brings has its room kept, so that nothing moves under the finger.
  const isAwaited = form.isComplete && !preview && !refusal;
  // Above a group's rows, its odds would move them from under the finger as they are ticked.
  const isGroup = commandOf(order.type).group;
  const outlook = (
    <div class="forecast" aria-live="polite" aria-busy={isAwaited || undefined} ref={anchor}>
      {forecast?.(foresight)}
      {isAwaited && drawsDice.current && !forecast && <div class="ghost of-odds" />}
      {preview?.odds && <OddsPanel odds={preview.odds} />}
      {/* A form that is merely unfinished is not worth a warning. */}
      {!forecast && refusal?.status === 409 && <p class="notice">{typeset(refusal.message)}</p>}
    </div>
  );

  return (
    <Form
      buttons={place === "first" ? [askIt, doIt] : [doIt, place === "second" && askIt]}
      problem={problem}
      foreseen={forecast ? undefined : mistakeIn(order, foresight)}
      pathOf={(field) => field.replace(/^command\.args\./, "")}
      onDone={useClose()}
      summary={
        <div class="ahead" aria-live="polite">
          <Warnings preview={preview} />
          {isAwaited && <p class="audience">&nbsp;</p>}
          <Audience order={order} preview={preview} />
        </div>
      }
    >
      {prompt && (
        <p class="awaited-move" aria-live="polite">
          {typeset(prompt)}
        </p>
      )}
      {about && <p class="muted">{about}</p>}
      {head}
      {!isGroup && outlook}
      {children}
      {isGroup && outlook}
      {isPlay(order.type) && (
        <Folded title={manner.title} isInUse={rollsRealDice() || order.type === "note"}>
          {manner.fields}
          {place !== "never" && (
            <TextField
              label={t("Un mot pour le joueur", "A word for the player")}
              path="note"
              value={note}
              onChange={setNote}
            />
          )}
        </Folded>
      )}
      {links}
    </Form>
  );
}
