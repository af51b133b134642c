// One entry of the log: its story, who sent it, and what became of it.

import { openDispute } from "../disputes/open";
import { Button, classes, IconButton } from "../kit/controls";
import { Icon } from "../kit/icons";
import { t, timeOf, typeset } from "../kit/language";
import { isSecret } from "../model/journal";
import { isStaff, mayAct } from "../model/table";
import type { Entry } from "../protocol/entries";
import { Badges, isWhisper } from "./Badges";
import { openEntry, openProof } from "./open";
import { copyExtract, onlyEntry } from "./sharing";
import { Story } from "./Story";

const CHAPTERS = ["session.start", "scene.start"];

/** `lands` is for one that has just been played. */
export function EntryRow({ entry, lands }: { entry: Entry; lands?: boolean }) {
  if (entry.hidden) return <SecretRow entry={entry} />;
  const { seq } = entry;
  return (
    <li class={classes("entry", entry.status, lookOf(entry), momentLook(entry), lands && "lands")} data-key={seq}>
      <Whisper entry={entry} />
      <Story entry={entry} />
      {entry.result.warnings?.map((text: string) => (
        <p class="notice">{typeset(text)}</p>
      ))}
      {entry.undone_by && <p class="fate">{fate(entry.undone_by)}</p>}
      <footer>
        <span class="muted">
          <time dateTime={entry.at}>{timeOf(entry.at)}</time>
          {` · ${author(entry)} · ${t("n°\u00a0", "#")}${seq} `}
          <Badges entry={entry} explain={() => openProof(entry)} />
          <Retelling entry={entry} />
        </span>
        {entry.dice.some(({ source }) => source === "server") && (
          <IconButton icon="lens" label={t("Preuve du jet", "Proof of the roll")} onClick={() => openProof(entry)} />
        )}
        {entry.rolls.length > 0 && !(isSecret(entry) && isStaff()) && (
          <IconButton
            icon="copy"
            label={t("Copier pour un forum", "Copy for a forum")}
            onClick={() => copyExtract(onlyEntry(seq))}
          />
        )}
        <IconButton
          icon="more"
          label={t(`Actions sur l’entrée n° ${seq}`, `Actions on entry ${seq}`)}
          onClick={() => openEntry(entry)}
        />
      </footer>
    </li>
  );
}

function lookOf(entry: Entry) {
  if (entry.command.type === "note") return isWhisper(entry) ? "note whisper" : "note";
  if (entry.command.type === "device.enrol" && !entry.events[0].data.relinked) return "routine";
  if (CHAPTERS.includes(entry.command.type)) return "chapter";
  return (entry.moment || entry.parts.some(({ kind }) => kind !== "line")) && "rolled";
}

export const momentLook = ({ moment, status }: Entry) =>
  moment && status === "standing" && (moment.success === false ? "dire" : "glorious");

export function Whisper({ entry }: { entry: Entry }) {
  if (!isWhisper(entry)) return null;
  const names = entry.to_names?.join(", ");
  return (
    <p class="hush">
      <Icon name="lock" />
      {names
        ? t(`Chuchoté à ${names}`, `Whispered to ${names}`)
        : t("Pour les seuls yeux du MJ", "For the GM’s eyes only")}
    </p>
  );
}

/** Only its author is sent the next commitment. */
export const behindTheScreen = ({ next_commitment }: Entry) =>
  next_commitment
    ? t("Vos dés ont roulé derrière l’écran.", "Your dice fell behind the screen.")
    : t("Quelque chose se trame derrière l’écran…", "Something stirs behind the screen…");

/** Its author may contest a roll that they cannot see. */
function SecretRow({ entry }: { entry: Entry }) {
  const [text, isOwn, isUndone] = [behindTheScreen(entry), Boolean(entry.next_commitment), entry.status === "undone"];
  return (
    <li class="entry secret" data-key={entry.seq}>
      {text}
      {isOwn && isUndone && t(" Ce jet ne compte plus.", " That roll no longer stands.")}
      {isOwn && !isUndone && mayAct() && (
        <Button look="quiet" onClick={() => openDispute("contest", { ...entry, text })}>
          {t("Contester", "Contest")}
        </Button>
      )}
    </li>
  );
}

const author = ({ author_name: name, on_behalf_of_name: member }: Entry) =>
  member ? t(`${name}, pour ${member}`, `${name}, for ${member}`) : name;

/** A line whose numbers have moved says so, and a tap shows what was first told. */
function Retelling({ entry }: { entry: Entry }) {
  const seq = entry.retold_by ?? entry.revised_by;
  return seq ? (
    <button type="button" class="badge quiet" onClick={() => openEntry(entry)}>
      {t(`recalculé après le n° ${seq}`, `updated after ${seq}`)}
    </button>
  ) : null;
}

export function fate({
  kind = "undo",
  along_with: target,
  author_name: name,
  reason,
}: NonNullable<Entry["undone_by"]>) {
  const what = {
    undo: target ? t(`Annulé avec la n° ${target}`, `Undone with entry ${target}`) : t("Annulé", "Undone"),
    correct: t("Corrigé", "Corrected"),
    reroll: t("Relancé", "Rerolled"),
  }[kind];
  return name ? `${what} ${t("par", "by")} ${name}${t(" : ", ": ")}${reason}` : what;
}
