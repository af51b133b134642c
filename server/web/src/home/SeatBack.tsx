// Having one's seat back: pick a name, then tell the code to a GM.

import "../css/seat-requests.css";
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, Panel } from "../kit/controls";
import { alphabetical, t } from "../kit/language";
import { Shortlist } from "../kit/shortlist";
import type { Problem } from "../link/http";
import { askForSeat, check, type FormerSeat, formerSeats, type Pending, withdraw } from "../link/seat-request";

/** A request that waits already, or a seat to ask for at once. With neither, the names are listed. */
export type Start = { pending?: Pending; member?: string };

const POLL_MS = 1500;
const ENDINGS = {
  refused: t("Le MJ a refusé cette demande.", "The GM refused this request."),
  lapsed: t(
    "Cette demande n’est plus valable. Vous pouvez en faire une autre.",
    "This request has lapsed. You can ask again.",
  ),
};

export function SeatBack({ invite, start, onBack }: { invite: string; start: Start; onBack: () => void }) {
  const [pending, seats] = [useSignal(start.pending), useSignal<FormerSeat[] | undefined>(undefined)];
  const [trouble, isBusy, box] = [useSignal(""), useSignal(false), useRef<HTMLDivElement>(null)];
  const complain = (problem: Problem) => void (trouble.value = problem.message);

  async function pick(member: string) {
    if (isBusy.value) return;
    [isBusy.value, trouble.value] = [true, ""];
    await askForSeat(invite, member).then((made) => (pending.value = made), complain);
    isBusy.value = false;
  }

  useLayoutEffect(() => void (start.member && pick(start.member)), []);
  useLayoutEffect(() => {
    box.current?.focus({ preventScroll: true });
    if (invite && !pending.value) formerSeats(invite).then((found) => (seats.value = found), complain);
  }, [pending.value]);

  return (
    <Panel title={t("Reprendre votre place", "Back to your seat")}>
      <div class="rows seat-back" ref={box} tabIndex={-1} aria-busy={isBusy.value || undefined}>
        {pending.value ? (
          <Waiting pending={pending.value} onEnd={(why) => ([pending.value, trouble.value] = [undefined, why])} />
        ) : (
          <>
            {trouble.value && (
              <p class="error" role="alert">
                {trouble.value}
              </p>
            )}
            {seats.value && <Names seats={seats.value} onPick={pick} />}
            <div class="inline">
              <Button onClick={onBack}>{t("Retour", "Back")}</Button>
            </div>
          </>
        )}
      </div>
    </Panel>
  );
}

function Names({ seats, onPick }: { seats: FormerSeat[]; onPick: (member: string) => void }) {
  const names = new Map(seats.map(({ member, name }) => [member, name]));
  const nameOf = (member: string) => names.get(member)!;
  const members = [...names.keys()].sort((a, b) => alphabetical(nameOf(a), nameOf(b)));
  return (
    <>
      {members.length > 0 && <p>{t("Quel est votre nom à cette table ?", "What is your name at this table?")}</p>}
      <Shortlist label={t("Chercher votre nom", "Find your name")} ids={members} textOf={nameOf}>
        {(some) => (
          <div class="menu">
            {some.map((member) => (
              <Button key={member} onClick={() => onPick(member)}>
                {nameOf(member)}
              </Button>
            ))}
          </div>
        )}
      </Shortlist>
      <p class="muted">
        {t(
          "Votre nom n’y est pas ? Demandez au MJ l’invitation de votre rôle, ou un nouveau lien.",
          "Is your name missing? Ask the GM for the invite of your role, or for a new link.",
        )}
      </p>
    </>
  );
}

function Waiting({ pending, onEnd }: { pending: Pending; onEnd: (why: string) => void }) {
  const [trouble, isOver] = [useSignal(""), useRef(false)];

  useLayoutEffect(() => {
    let timer = setTimeout(poll, POLL_MS);

    async function poll() {
      const outcome = await check(pending).catch((problem: Problem) => problem);
      if (isOver.current) return;
      if (outcome instanceof Error && outcome.status === 404) return onEnd(outcome.message);
      if (outcome.status === "refused" || outcome.status === "lapsed") return onEnd(ENDINGS[outcome.status]);
      trouble.value = outcome instanceof Error ? outcome.message : "";
      if (outcome.status !== "accepted") timer = setTimeout(poll, POLL_MS);
    }

    return () => ((isOver.current = true), clearTimeout(timer));
  }, []);

  const cancel = () =>
    withdraw(pending).then(
      ({ status }) => (status === "refused" || status === "lapsed") && onEnd(""),
      (problem: Problem) => (trouble.value = problem.message),
    );

  return (
    <>
      <p class="centred">
        {t(`${pending.name}, donnez ce code à votre MJ :`, `${pending.name}, tell this code to your GM:`)}
      </p>
      <p class="seat-code centred">{pending.code}</p>
      <p class="centred" role="status">
        {trouble.value ||
          t(
            "Dès que le MJ accepte, depuis sa table, la vôtre s’ouvre ici.",
            "As soon as the GM accepts, from their table, yours opens here.",
          )}
      </p>
      <p class="muted centred">
        {t(
          "Votre ancien lien cessera de fonctionner. Si vous jouez aussi dans Discord, donnez le nouveau au robot avec /relier.",
          "Your old link will stop working. If you also play in Discord, give the bot your new one with /link.",
        )}
      </p>
      <div class="inline centred">
        <Button onClick={cancel}>{t("Annuler la demande", "Cancel the request")}</Button>
      </div>
    </>
  );
}
