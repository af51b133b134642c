// What a GM sees of those who ask for a seat back. It takes the place of the table's title, so that it covers no button
// and moves none.

import "../css/seat-requests.css";
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { alert } from "../device/alerts";
import { chime, vibrate } from "../device/chime";
import { Button } from "../kit/controls";
import { Dialog, openDialog, useClose } from "../kit/dialog";
import { t } from "../kit/language";
import { announce, modals, toast } from "../kit/notices";
import { labelOf } from "../model/catalogue";
import { complain } from "../model/refusals";
import { noteAnswer, type SeatRequest, seatRequests } from "../model/seat-requests";
import { ask, isOfStaff, live, table } from "../model/table";

type Answer = "accept" | "refuse";

/** A button that has just appeared does nothing for this long, since the finger on its way was meant for something else. */
const ARMING_MS = 700;
const QUIET_MS = 20_000;

let rangAt = -Infinity;

const nameOf = ({ member }: SeatRequest) => live.members.value[member]?.name ?? "?";
const asks = (request: SeatRequest) =>
  t(`${nameOf(request)} demande sa place`, `${nameOf(request)} asks for their seat`);
const areAsked = (count: number) => t(`${count} demandes de place`, `${count} seat requests`);

/** Why the GM should think twice. */
function doubtAbout({ id, member }: SeatRequest) {
  const seat = live.members.value[member];
  if (member === table.me.value) return t("Cet appareil perdra sa place", "This device will lose its seat");
  if (seatRequests.value.some((other) => other.member === member && other.id !== id))
    return t("Demandée plusieurs fois", "Asked for more than once");
  if (table.online.value.includes(member)) return t("Déjà en ligne ailleurs", "Already online elsewhere");
  return isOfStaff(seat) ? t(`${labelOf(seat.role)} : voit les secrets`, `${labelOf(seat.role)}: sees secrets`) : "";
}

async function answer({ id }: SeatRequest, verdict: Answer) {
  const asked = seatRequests.value;
  noteAnswer(asked, (await ask(`seat-requests/${id}/${verdict}`, { body: {} })).requests);
}

function useArmed(subject: string) {
  const armedFor = useSignal<string | undefined>(undefined);
  useLayoutEffect(() => {
    const timer = setTimeout(() => (armedFor.value = subject), ARMING_MS);
    return () => (clearTimeout(timer), void (armedFor.value = undefined));
  }, [subject]);
  return armedFor.value === subject;
}

/** Drawn only while someone asks. It rings for the first, however many follow. */
export function SeatCall() {
  const requests = seatRequests.value;
  const only = requests.length === 1 ? requests[0] : undefined;
  const isPlain = only && !doubtAbout(only);
  // An alert or a dialog may have lain over it a moment ago.
  const isArmed = useArmed(isPlain ? `${only.id} ${Boolean(alert.value)} ${modals.value.length}` : "");
  const review = () => openDialog(<Requests />);

  useLayoutEffect(() => {
    if (!requests.length || performance.now() - rangAt < QUIET_MS) return;
    rangAt = performance.now();
    const hint = t("Comparez le code, en haut de la table.", "Compare the code, at the top of the table.");
    // The invite shows the request itself.
    const tell = document.querySelector(".invite-advice") ? announce : toast;
    tell(`${only ? asks(only) : areAsked(requests.length)}. ${hint}`);
    chime("ruling");
    vibrate("ruling");
  }, []);

  function accept(request: SeatRequest) {
    const name = nameOf(request);
    const done = t(
      `${name} retrouve sa place. Son ancien lien ne fonctionne plus, même dans Discord.`,
      `${name} has their seat back. Their old link no longer works, even in Discord.`,
    );
    answer(request, "accept").then(() => toast(done), complain);
  }

  return (
    <aside class="seat-call" aria-label={t("Demandes de place", "Seat requests")}>
      <button type="button" onClick={review}>
        {only ? (
          <>
            <span>
              {nameOf(only)}
              <span class="if-wide">
                {t(
                  " demande sa place. Son ancien lien cessera de fonctionner.",
                  " asks for their seat. Their old link will stop working.",
                )}
              </span>
            </span>
            <span>
              <b>{only.code}</b>
              <span class="if-wide">
                {t(" Vous donne-t-on ce code ?", " Is that the code that they tell you?")}
              </span>{" "}
              <span aria-hidden="true">›</span>
            </span>
          </>
        ) : (
          areAsked(requests.length)
        )}
      </button>
      {isPlain && (
        <Button look="if-wide" disabled={!isArmed} onClick={() => answer(only, "refuse").catch(complain)}>
          {t("Refuser", "Refuse")}
        </Button>
      )}
      {isPlain ? (
        <Button key="accept" look="primary" disabled={!isArmed} onClick={() => accept(only)}>
          {t("Accepter", "Accept")}
        </Button>
      ) : (
        <Button key="review" look="primary" onClick={review}>
          {t("Voir", "Review")}
        </Button>
      )}
    </aside>
  );
}

/** A line keeps its place once it is answered, and new ones go below, so that none slides under a finger. */
function Requests() {
  const [waiting, listed, close] = [seatRequests.value, useRef(new Map<string, SeatRequest>()), useClose()];
  const answers = useSignal<Record<string, Answer>>({});
  for (const request of waiting) listed.current.set(request.id, request);

  async function give(request: SeatRequest, verdict: Answer) {
    await answer(request, verdict);
    answers.value = { ...answers.value, [request.id]: verdict };
    if (!seatRequests.value.length && table.link.value === "up") close();
  }

  async function refuseAll() {
    for (const request of waiting) await give(request, "refuse").catch(complain);
  }

  return (
    <Dialog title={t("Demandes de place", "Seat requests")} look="seat-requests">
      <p>
        {t(
          "N’acceptez que le code que la personne vous donne elle-même. Son ancien lien cessera de fonctionner, dans Discord aussi, où elle refera /relier.",
          "Accept only the code that the person tells you themselves. Their old link will stop working, in Discord too, where they must /link again.",
        )}
      </p>
      <ul class="list">
        {[...listed.current.values()].map((request) => (
          <Line
            key={request.id}
            request={request}
            state={answers.value[request.id] ?? (waiting.some(({ id }) => id === request.id) ? "waiting" : "gone")}
            onAnswer={(verdict) => give(request, verdict).catch(complain)}
          />
        ))}
      </ul>
      {waiting.length > 1 && (
        <div class="inline">
          <Button onClick={refuseAll}>{t("Tout refuser", "Refuse all")}</Button>
          <p class="muted">
            {t(
              "Des inconnus insistent ? Renouvelez les invitations, dans les Coulisses.",
              "If strangers keep asking, renew the invites in Backstage.",
            )}
          </p>
        </div>
      )}
    </Dialog>
  );
}

const STATES = {
  accept: t("Acceptée", "Accepted"),
  refuse: t("Refusée", "Refused"),
  gone: t("N’attend plus", "No longer waiting"),
};

type LineProps = { request: SeatRequest; state: keyof typeof STATES | "waiting"; onAnswer: (verdict: Answer) => void };

function Line({ request, state, onAnswer }: LineProps) {
  const [isArmed, who] = [useArmed(request.id), `${nameOf(request)} ${request.code}`];
  const button = (verdict: Answer, label: string, look?: string) => (
    <Button look={look} aria-label={`${label} ${who}`} disabled={!isArmed} onClick={() => onAnswer(verdict)}>
      {label}
    </Button>
  );
  return (
    <li class="listed">
      <p>
        <span>{nameOf(request)}</span> <small>{state === "waiting" && doubtAbout(request)}</small>
      </p>
      <b class="seat-code">{request.code}</b>
      {state === "waiting" ? (
        <>
          {button("refuse", t("Refuser", "Refuse"))}
          {button("accept", t("Accepter", "Accept"), "primary")}
        </>
      ) : (
        <span class="muted">{STATES[state]}</span>
      )}
    </li>
  );
}
