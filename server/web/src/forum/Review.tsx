// Where a sheet stands with the staff, and their two answers.

import { Button } from "../kit/controls";
import { say, t } from "../kit/language";
import { send } from "../link/outbox";
import { commandOf, gameOf, labelOf } from "../model/catalogue";
import { complain } from "../model/refusals";
import { characterOf, mayEditSheets, mayRule, owns, shown } from "../model/table";
import type { Review } from "../protocol/state";
import { openSendingBack } from "./open";

const isAsked = () => Boolean(shown.campaign.value.options.approved_sheets);

export function ReviewBadge({ id }: { id: string }) {
  if (!isAsked()) return null;
  const { review, owner } = characterOf(id) ?? {};
  if (!review) return owner ? <span class="badge approved">{t("fiche validée", "approved")}</span> : null;
  return review.status === "submitted" ? (
    <span class="badge">{t("à valider", "awaiting approval")}</span>
  ) : (
    <span class="badge late">{t("à corriger", "sent back")}</span>
  );
}

export function whatChanged({ changed }: Review, system: string) {
  if (!changed) return t("Nouvelle fiche", "A new sheet");
  const fields = changed.map((field) => labelOf(field, gameOf(system))).join(", ");
  return fields ? t(`Modifié : ${fields}`, `Edited: ${fields}`) : t("Aucune valeur modifiée", "No value was edited");
}

/** On the sheet, for its player and for staff. */
export function ReviewNotice({ id }: { id: string }) {
  const character = isAsked() ? characterOf(id) : undefined;
  if (!character?.review || !(owns(id) || mayRule())) return null;
  const { review, system } = character;
  return (
    <div class="notice group">
      {review.status === "sent_back" ? (
        <>
          <p>{t("Le staff a renvoyé cette fiche.", "Staff have sent this sheet back.")}</p>
          {review.reason && <blockquote>{review.reason}</blockquote>}
          {owns(id) && mayEditSheets() && <Resubmission character={id} />}
        </>
      ) : (
        <p>
          {t(
            "Cette fiche ne combat pas tant que le staff ne l’a pas validée.",
            "This sheet cannot fight until staff approve it.",
          )}
          {mayRule() && ` ${whatChanged(review, system)}.`}
        </p>
      )}
      {mayRule() && (
        <div class="inline">
          <Verdicts character={id} review={review} />
        </div>
      )}
    </div>
  );
}

/** What staff asked for may be no value of the sheet, such as another name. */
function Resubmission({ character }: { character: string }) {
  const submit = () => send({ type: "character.edit", args: { character, patch: {} } }).catch(complain);
  return (
    <>
      <p>{t("Toute modification d’une valeur la soumet à nouveau.", "Editing any value submits it again.")}</p>
      <div class="inline">
        <Button onClick={submit}>{t("La soumettre telle quelle", "Submit it as it is")}</Button>
      </div>
    </>
  );
}

export function Verdicts({ character, review: { status, submission } }: { character: string; review: Review }) {
  const approve = () => send({ type: "character.approve", args: { character, submission } }).catch(complain);
  return (
    <>
      <Button look="primary" onClick={approve}>
        {say(commandOf("character.approve").caption)}
      </Button>
      {status === "submitted" && <SendBackButton character={character} />}
    </>
  );
}

/** Among a sheet's other actions, since staff may think again. */
export const WithdrawalButton = ({ id }: { id: string }) =>
  isAsked() && mayRule() && !characterOf(id)?.review ? <SendBackButton character={id} look="quiet" /> : null;

const SendBackButton = ({ character, look }: { character: string; look?: string }) => (
  <Button look={look} onClick={() => openSendingBack(character)}>
    {say(commandOf("character.send_back").caption)}
  </Button>
);
