// How far a roll can be trusted, and no further than this browser has checked.

import type { ComponentChild } from "preact";
import { copy } from "../kit/clipboard";
import { Button } from "../kit/controls";
import { Dialog, openDialog } from "../kit/dialog";
import { DieFigure } from "../kit/dice";
import { t, typeset } from "../kit/language";
import { recognise } from "../link/checking";
import { campaignId } from "../link/http";
import { fetchEntry } from "../model/journal";
import { drawnDice, recompute } from "../model/proof";
import { complain } from "../model/refusals";
import { fingerprint, signaturesMatch } from "../model/signatures";
import { ask } from "../model/table";
import type { Die, Entry } from "../protocol/entries";
import { asSentence } from "./Story";

type Faces = { sides: number; face: number }[];

export async function openProof(entry: Entry) {
  const [own, kept] = await Promise.all([proofOf(entry), keptProofs(entry, entry.dice).catch(complain)]);
  if (!kept) return;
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
      {(entry.proof || kept.length === 0) && own}
      <Button onClick={() => copy(receiptOf(entry))}>{t("Copier le reçu", "Copy the receipt")}</Button>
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
    return [await keptProofs(first, found), found.some(({ from_seq }) => !from_seq) && [title, await proofOf(first)]];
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

/** The sentence is the server's. What follows it is this browser's own finding. */
async function proofOf(entry: Entry): Promise<ComponentChild> {
  const told = await ask(`entries/${entry.seq}/assurance`).catch(() => undefined);
  const sentence = told && (
    <p class="sentence">
      <b>{asSentence(told.word)}.</b> {typeset(told.text)}
    </p>
  );
  return [sentence, <Proof entry={entry} />];
}

function Proof({ entry }: { entry: Entry }) {
  const { proof, signature, witness } = entry;
  if (!proof) return drawnDice(entry).length > 0 ? <Mismatch dice={[]} /> : null;
  const { faces, sound } = recompute(campaignId, entry, proof);
  const dice = drawnDice(entry).map(({ sides }, index) => ({ sides, face: faces[index] }));
  const isSound = sound && signaturesMatch(entry) && (signature?.commitment ?? proof.commitment) === proof.commitment;
  const facts = [
    [t("Empreinte de la graine", "Commitment to the seed"), proof.commitment],
    [t("Identifiant de l’action", "Id of the action"), entry.command.id],
    [t("Graine révélée", "Seed revealed"), proof.seed],
    signature && [t("Appareil", "Device"), fingerprint(signature.key)],
    signature && ["Signature", signature.value],
    witness && [t("Appareil du témoin", "Witness’s device"), fingerprint(witness.key)],
    witness && [t("Signature du témoin", "Witness’s signature"), witness.value],
    [t("Reçu", "Receipt"), receiptOf(entry)],
  ];
  return (
    <>
      {isSound ? <Finding dice={dice} {...finding(entry)} /> : <Mismatch dice={dice} />}
      <details>
        <summary>{t("Graine, signatures et empreintes", "Seed, signatures and hashes")}</summary>
        <Facts facts={facts.filter((fact) => fact !== undefined)} />
      </details>
    </>
  );
}

const receiptOf = ({ seq, hash }: Entry) => `${seq}:${hash}`;

/** For dice that follow from their seed and their signatures. */
function finding(entry: Entry) {
  const own = recognise(entry);
  if (own && !own.isResent) {
    const text = t("Vérifié : votre navigateur retrouve les mêmes dés.", "Verified: your browser gets the same dice.");
    return { look: "notice good", text };
  }
  const text = entry.signature
    ? t(
        "Les signatures sont bonnes, et ces dés en découlent.",
        "The signatures match, and these dice follow from them.",
      )
    : t("Ces dés découlent de la graine.", "These dice follow from the seed.");
  return { look: entry.signature && !entry.signature.resent ? "notice good" : "notice", text };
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
