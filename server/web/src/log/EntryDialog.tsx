// All that can be done with one entry of the log.

import { sendAtOnce } from "../commands/open";
import { openDuel } from "../duels/open";
import { confirmAndSend, disputesOf, openDispute } from "../disputes/open";
import { Button, type Children } from "../kit/controls";
import { Dialog, openDialog, useClose } from "../kit/dialog";
import { dayOf, say, t, timeOf, typeset } from "../kit/language";
import { commandOf, findCommand } from "../model/catalogue";
import { asItStands, isSecret } from "../model/journal";
import { goTo } from "../model/replay";
import { live, mayAdminister, mayRule } from "../model/table";
import type { Entry } from "../protocol/entries";
import { Badges } from "./Badges";
import { fate, Whisper } from "./Entry";
import { CopyButtons, onlyEntry, Permalink } from "./sharing";
import { Story } from "./Story";

export const openEntry = (entry: Entry) => openDialog(<EntryDialog opened={entry} />);

const captionOf = (type: string) => say(commandOf(type).caption);

function EntryDialog({ opened }: { opened: Entry }) {
  const entry = asItStands(opened);
  const { seq } = entry;
  const duel = entry.events.find(({ on }) => on.startsWith("duel:"))?.on.slice("duel:".length);
  const isMasked = Boolean(live.campaign.value.masked?.includes(seq));
  return (
    <Dialog title={t(`Entrée n° ${seq}`, `Entry ${seq}`)}>
      <blockquote class={`told ${entry.status}`}>
        <Whisper entry={entry} />
        <Story entry={entry} />
        {entry.undone_by && <p class="fate">{fate(entry.undone_by)}</p>}
      </blockquote>
      {entry.text_then && (
        <p class="muted first-told">
          {t("Annoncé d’abord : ", "First told: ")}
          {typeset(entry.text_then)}
        </p>
      )}
      <p class="muted">
        {`${entry.author_name} · ${dayOf(entry.at)}, ${timeOf(entry.at)} `}
        <Badges entry={entry} />
      </p>
      {entry.erased_by && (
        <p class="muted">
          {t(
            `L’entrée n° ${entry.erased_by} a effacé un nom ou un texte de celle-ci. Ses dés et ses effets sont intacts.`,
            `Entry ${entry.erased_by} erased a name or some words from this one. Its dice and its effects are intact.`,
          )}
        </p>
      )}
      <div class="inline">
        {disputesOf(entry).map((type) => (
          <Next does={() => openDispute(type, entry)}>{captionOf(type)}</Next>
        ))}
        {mayRule() && isSecret(entry) && !isMasked && isRevealable(entry) && (
          <Reveal seq={seq} label={captionOf("reveal")} />
        )}
        <Next does={() => goTo(seq)}>{t("Revoir ce moment", "Replay from here")}</Next>
        {duel && <Next does={() => openDuel(duel)}>{t("Voir le duel", "See the duel")}</Next>}
        {!isSecret(entry) && entry.dice.length > 0 && <Permalink path={`e/${seq}`} />}
      </div>
      <CopyButtons title={t("Copier", "Copy")} extract={onlyEntry(seq)} />
      {mayRule() && <Moderation entry={entry} isMasked={isMasked} />}
    </Dialog>
  );
}

function Moderation({ entry, isMasked }: { entry: Entry; isMasked: boolean }) {
  const takingDown = (type: string) => (
    <Next does={() => confirmAndSend({ type, args: { entry: entry.seq } }, entry.text)}>{captionOf(type)}</Next>
  );
  const eraseAuthor = () => confirmAndSend({ type: "member.erase", args: { member: entry.author } }, entry.author_name);
  const title = t("Modérer", "Moderate");
  return (
    <div class="group" role="group" aria-label={title}>
      <h3>{title}</h3>
      <div class="inline">
        {isMasked ? (
          <Reveal seq={entry.seq} label={t("Rétablir le texte", "Show the text again")} />
        ) : (
          takingDown("mask")
        )}
        {mayAdminister() && takingDown("erase")}
        {/* One who is still a member is erased from the list of members. */}
        {mayAdminister() && !live.members.value[entry.author] && (
          <Next does={eraseAuthor}>{t("Effacer son auteur", "Erase its author")}</Next>
        )}
      </div>
    </div>
  );
}

const isRevealable = ({ rule, command }: Entry) => findCommand(rule ?? command.type)?.revealable !== false;

const Reveal = ({ seq, label }: { seq: number; label: string }) => (
  <Next does={() => sendAtOnce({ type: "reveal", args: { entry: seq } }, label)}>{label}</Next>
);

/** Closes this dialog for the next step. */
function Next({ does, children }: { does: () => unknown } & Children) {
  const close = useClose();
  return <Button onClick={() => (close(), does())}>{children}</Button>;
}
