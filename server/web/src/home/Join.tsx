// An invite: a name is all that it takes. It also leads back to a seat that this device does not have.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Form } from "../forms/form";
import { bind, TextField } from "../forms/inputs";
import { Button, Panel } from "../kit/controls";
import { fold, say, t } from "../kit/language";
import { lazy } from "../kit/later";
import { tab } from "../kit/storage";
import { api, campaignId, type Problem, randomId, tableUrl } from "../link/http";
import { type FormerSeat, formerSeats, resumeRequest } from "../link/seat-request";
import { forgetInvite, inviteFor, seats } from "../link/seats";
import { gameOf, word } from "../model/catalogue";
import type { Role } from "../protocol/state";
import { Landing, showRemoval, wasRemoved } from "../shell/landing";
import { showPage } from "../shell/page";
import type { Start } from "./SeatBack";

type Invitation = { name: string; role: Role; systems: string[] };

const SeatBack = lazy(() => import("./SeatBack"), "SeatBack");

const ownSeats = () => seats().filter((seat) => seat.campaign === campaignId);

export async function showJoin() {
  const invite = inviteFor(campaignId);
  const pending = await resumeRequest();
  if (pending === "entering") return;
  // The tab that held the invite may have been closed since.
  if (!invite && pending)
    return showPage(
      <Landing>
        <SeatBack invite="" start={{ pending }} onBack={() => location.reload()} />
      </Landing>,
    );
  if (!invite && wasRemoved()) return showRemoval();
  if (!invite)
    throw new Error(
      t(
        "Il faut une invitation, ou votre lien personnel. Demandez-les au MJ.",
        "You need an invite, or your personal link. Ask the GM.",
      ),
    );
  let invitation: Invitation;
  try {
    invitation = await api(`campaigns/${campaignId}/invitation`, { token: invite });
  } catch (problem) {
    if ((problem as Problem).inconclusive) throw problem;
    forgetInvite(campaignId);
    if (!ownSeats().length) throw problem;
    // Many come back by the invite that they were first sent, which may have been renewed since.
    return showPage(
      <Landing title={ownSeats()[0].title}>
        <Returning />
        <Panel title={t("Pour une nouvelle place", "For a new seat")}>
          <p>{(problem as Problem).message}</p>
        </Panel>
      </Landing>,
    );
  }
  const { name, role, systems } = invitation;
  showPage(
    <Landing title={name} motto={systems.map((key) => say(gameOf(key).title)).join(" · ")}>
      <Ways invite={invite} role={role} start={pending && { pending }} />
    </Landing>,
  );
}

function Ways({ invite, role, start }: { invite: string; role: Role; start?: Start }) {
  const back = useSignal(start);
  if (back.value) return <SeatBack invite={invite} start={back.value} onBack={() => (back.value = undefined)} />;
  return (
    <>
      <Returning />
      <Panel
        title={
          role === "player"
            ? t("Une chaise vous attend", "A chair is waiting for you")
            : t(`Une place de ${word(role)} vous attend`, `A ${word(role)}’s seat is waiting for you`)
        }
      >
        <Joining invite={invite} onReturn={(member) => (back.value = { member })} />
      </Panel>
      <Panel title={t("Vous avez déjà joué ici ?", "Played here before?")}>
        <div class="inline">
          <Button onClick={() => (back.value = {})}>{t("J’ai déjà une place", "I already have a seat")}</Button>
        </div>
      </Panel>
    </>
  );
}

function Returning() {
  const known = ownSeats();
  if (!known.length) return null;
  return (
    <Panel title={t("Reprendre votre place", "Back to your seat")}>
      <div class="inline">
        {known.map(({ name, token }) => (
          <a key={token} class="button" href={tableUrl(campaignId, { token })}>
            {name}
          </a>
        ))}
      </div>
    </Panel>
  );
}

function Joining({ invite, onReturn }: { invite: string; onReturn: (member: string) => void }) {
  const [typed, box] = [useSignal<string | undefined>(undefined), useRef<HTMLDivElement>(null)];
  useLayoutEffect(() => box.current?.querySelector("input")?.focus(), []);

  const found = useSignal<FormerSeat | undefined>(undefined);
  const name = typed.value ?? "";
  const isNamesake = (seat: FormerSeat) => fold(seat.name) === fold(name.trim());
  const namesake = found.value && isNamesake(found.value) ? found.value : undefined;
  // The key outlives a reload, so that a lost reply does not seat the same person twice.
  const shelf = `joining.${invite}.${name}`;

  async function joinUnlessSeated() {
    found.value = name && !tab.get(shelf) ? (await formerSeats(invite)).find(isNamesake) : undefined;
    if (!found.value) await join();
  }

  async function join() {
    tab.set(shelf, tab.get(shelf) ?? randomId());
    const { token } = await api(`campaigns/${campaignId}/members`, { body: { invite, name }, key: tab.get(shelf) });
    tab.set(shelf, undefined);
    tab.set("name-asked", name);
    location.assign(tableUrl(campaignId, { token }));
  }

  return (
    <div ref={box}>
      <Form
        buttons={
          namesake
            ? [
                { label: t("Oui, reprendre ma place", "Yes, ask for my seat"), run: () => onReturn(namesake.member) },
                { label: t("Non, prendre une autre place", "No, take a new seat"), run: join },
              ]
            : [{ label: t("Rejoindre la table", "Join the table"), run: joinUnlessSeated }]
        }
      >
        <TextField label={t("Votre nom", "Your name")} path="name" required {...bind(typed)} />
        {namesake && (
          <p class="notice" role="alert">
            {t(
              `${namesake.name} a déjà une place à cette table. Est-ce vous ?`,
              `${namesake.name} already has a seat at this table. Is that you?`,
            )}
          </p>
        )}
      </Form>
    </div>
  );
}
