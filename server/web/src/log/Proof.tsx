// How far a roll can be trusted, and no further than this browser has checked.

import type { ComponentChild } from "preact";
import { copy } from "../kit/clipboard";
import { Button, classes } from "../kit/controls";
import { Dialog, openDialog } from "../kit/dialog";
import { DieFigure } from "../kit/dice";
import { t } from "../kit/language";
import { recognise } from "../link/checking";
import { campaignId } from "../link/http";
import { fetchEntry } from "../model/journal";
import { drawnDice, recompute } from "../model/proof";
import { complain } from "../model/refusals";
import type { Die, Entry } from "../protocol/entries";
import { asSentence } from "./Story";

type Faces = { sides: number; face: number }[];

export async function openProof(entry: Entry) {
  const kept = await keptProofs(entry, entry.dice).catch(complain);
  if (!kept) return;
  const receipt = `${entry.seq}:${entry.hash}`;
  openDialog(
    <Dialog title={t("Preuve du jet", "Proof of the roll")}>
      <blockquote>
        {entry.rolls.length > 0
          ? entry.rolls.map(({ name, test }) => (
              <p>
                <b>{name}</b> · {asSentence(test)}
              </p>
            ))
          : asSentence(entry.effects[0] ?? entry.text)}
      </blockquote>
      {kept}
      {entry.proof && kept.length > 0 && <h3>{t("Nouveaux dés", "New dice")}</h3>}
      {entry.proof && <Proof entry={entry} />}
      <Facts facts={[[t("Reçu", "Receipt"), receipt]]} />
      <Button onClick={() => copy(receipt)}>{t("Copier le reçu", "Copy the receipt")}</Button>
    </Dialog>,
  );
}

/** The dice that a correction kept are proved by the entry that drew them, however many corrections ago. */
function keptProofs(entry: Entry, dice: Die[]): Promise<ComponentChild[]> {
  const kept = dice.filter(({ source, from_seq }) => source === "server" && from_seq);
  const views = [...new Set(kept.map(({ from_seq }) => Number(from_seq)))].map(async (seq) => {
    const title = <h3>{t(`Dés repris de l’entrée n° ${seq}`, `Dice kept from entry ${seq}`)}</h3>;
    if (seq >= entry.seq) return [title, <Mismatch dice={[]} />];
    const first = await fetchEntry(seq);
    if (first.hidden) {
      const text = t(
        "Cette entrée vous est cachée, et sa preuve aussi : votre navigateur n’a rien pu contrôler.",
        "That entry is hidden from you, and so is its proof: your browser could check nothing.",
      );
      return [title, <p class="notice">{text}</p>];
    }
    const wanted = kept.filter(({ from_seq }) => from_seq === seq);
    const found = among(first.dice, wanted);
    if (!found) return [title, <Mismatch dice={first.dice} />];
    return [
      await keptProofs(first, found),
      found.some(({ from_seq }) => !from_seq) && [title, <Proof entry={first} />],
    ];
  });
  return Promise.all(views);
}

/** Those of `all` that are the `wanted` ones, unless one is missing. */
function among(all: Die[], wanted: Die[]) {
  const left = all.filter(({ source }) => source === "server");
  const found = wanted.flatMap(({ sides, face, purpose }) => {
    const index = left.findIndex((each) => each.sides === sides && each.face === face && each.purpose === purpose);
    return index < 0 ? [] : left.splice(index, 1);
  });
  return found.length === wanted.length ? found : undefined;
}

function Proof({ entry }: { entry: Entry }) {
  const { proof } = entry;
  if (!proof) return <Mismatch dice={[]} />;
  const { faces, sound } = recompute(campaignId, entry, proof);
  const dice = drawnDice(entry).map(({ sides }, index) => ({ sides, face: faces[index] }));
  const { look, verdict, reason } = assurance(entry);
  return (
    <>
      {sound ? <Finding look={classes("notice", look)} dice={dice} text={verdict} /> : <Mismatch dice={dice} />}
      {sound && <p>{reason}</p>}
      <Facts
        facts={[
          [t("Empreinte de la graine", "Commitment to the seed"), proof.commitment],
          [t("Identifiant de l’action", "Id of the action"), entry.command.id],
          [t("Graine révélée", "Seed revealed"), proof.seed],
        ]}
      />
    </>
  );
}

/** What may be said of dice that follow from their seed. */
function assurance(entry: Entry) {
  const own = recognise(entry);
  if (own && !own.isResent) {
    return {
      look: "good",
      verdict: t("Vérifié : votre navigateur retrouve les mêmes dés.", "Verified: your browser gets the same dice."),
      reason: t(
        "Ce navigateur a envoyé ce jet, sous un identifiant tiré au sort après que le serveur s’est engagé sur une graine : le serveur n’a pas pu choisir ces dés.",
        "This browser sent this roll, under an id that it drew at random after the server had committed to a seed. So the server could not choose these dice.",
      ),
    };
  }
  const reason = own
    ? t(
        "Ce navigateur a dû envoyer ce jet de nouveau, car votre graine venait de changer : un autre jet en votre nom, ou un renouvellement des graines, le précède dans le journal. Si rien ne le justifie, le serveur a pu écarter un premier résultat.",
        "This browser had to send this roll anew, since your seed had just changed: another roll in your name, or a renewal of the seeds, comes before it in the log. If there was no reason for that, the server may have turned down a first result.",
      )
    : t(
        "Ce navigateur n’a pas de trace d’avoir envoyé ce jet. Il ne peut donc pas dire qui a choisi l’identifiant, ni quand : quiconque connaissait la graine a pu ainsi choisir les dés. Seul l’appareil qui a envoyé un jet peut l’exclure.",
        "This browser has no record of sending this roll, so it cannot tell who chose the id, or when. Anyone who knew the seed could have chosen the dice that way. Only the device that sent a roll can rule that out.",
      );
  return { look: "", verdict: t("Ces dés découlent de la graine.", "These dice follow from the seed."), reason };
}

const Finding = ({ look, dice, text }: { look?: string; dice: Faces; text: string }) => (
  <div class={look}>
    <div class="dice">
      {dice.map(({ sides, face }) => (
        <DieFigure sides={sides} face={face} />
      ))}
    </div>
    <p>{text}</p>
  </div>
);

const Mismatch = ({ dice }: { dice: Faces }) => (
  <Finding
    look="error"
    dice={dice}
    text={t("Cette preuve ne correspond pas aux dés annoncés.", "This proof does not match the dice shown.")}
  />
);

const Facts = ({ facts }: { facts: string[][] }) => (
  <dl class="facts">
    {facts.map(([name, value]) => (
      <>
        <dt>{name}</dt>
        <dd>
          <code>{value}</code>
        </dd>
      </>
    ))}
  </dl>
);
