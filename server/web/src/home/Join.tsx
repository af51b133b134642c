// An invite: a name is all that it takes.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Form } from "../forms/form";
import { bind, TextField } from "../forms/inputs";
import { Panel } from "../kit/controls";
import { say, t } from "../kit/language";
import { tab } from "../kit/storage";
import { api, campaignId, type Problem, randomId, tableUrl } from "../link/http";
import { forgetInvite, inviteFor, seats } from "../link/seats";
import { gameOf, word } from "../model/catalogue";
import type { Role } from "../protocol/state";
import { Landing, showRemoval, wasRemoved } from "../shell/landing";
import { showPage } from "../shell/page";

type Invitation = { name: string; role: Role; systems: string[] };

const ownSeats = () => seats().filter((seat) => seat.campaign === campaignId);

export async function showJoin() {
  const invite = inviteFor(campaignId);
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
      <Returning />
      <Panel
        title={
          role === "player"
            ? t("Une chaise vous attend", "A chair is waiting for you")
            : t(`Une place de ${word(role)} vous attend`, `A ${word(role)}’s seat is waiting for you`)
        }
      >
        <Joining invite={invite} />
      </Panel>
    </Landing>,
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

function Joining({ invite }: { invite: string }) {
  const [typed, box] = [useSignal<string | undefined>(undefined), useRef<HTMLDivElement>(null)];
  useLayoutEffect(() => box.current?.querySelector("input")?.focus(), []);

  async function run() {
    const name = typed.value ?? "";
    // The key outlives a reload, so that a lost reply does not seat the same person twice.
    const shelf = `joining.${invite}.${name}`;
    tab.set(shelf, tab.get(shelf) ?? randomId());
    const { token } = await api(`campaigns/${campaignId}/members`, { body: { invite, name }, key: tab.get(shelf) });
    tab.set(shelf, undefined);
    tab.set("name-asked", name);
    location.assign(tableUrl(campaignId, { token }));
  }

  return (
    <div ref={box}>
      <Form buttons={[{ label: t("Rejoindre la table", "Join the table"), run }]}>
        <TextField label={t("Votre nom", "Your name")} path="name" required {...bind(typed)} />
      </Form>
    </div>
  );
}
