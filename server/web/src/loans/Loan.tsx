// On a sheet: lending its character for the session, and the loan under way.

import { Button } from "../kit/controls";
import { t } from "../kit/language";
import { later } from "../kit/later";
import { send } from "../link/outbox";
import { complain } from "../model/refusals";
import { characterOf, findName, isStaff, keeps, mayAct, nameOf, ownerOf, owns } from "../model/table";
import { borrowersOf } from "./borrowers";

const openLending = later(() => import("./lending"), "openLending");

export function LendButton({ character }: { character: string }) {
  const found = characterOf(character);
  if (!found || found.lent_by || found.offstage || !mayAct() || !(isStaff() || keeps(character))) return null;
  if (!borrowersOf(character).length) return null;
  return <Button onClick={() => openLending(character)}>{t("Prêter", "Lend")}</Button>;
}

export function LoanNotice({ character }: { character: string }) {
  const lentBy = characterOf(character)?.lent_by;
  if (!lentBy) return null;
  const [isBorrowed, borrower, lender] = [owns(character), nameOf(ownerOf(character) ?? ""), findName(lentBy)];
  const yours = lender
    ? t(`${lender} vous prête ce personnage pour la séance.`, `${lender} lends you this character for the session.`)
    : t("Ce personnage vous est prêté pour la séance.", "This character is lent to you for the session.");
  return (
    <div class="notice loan unprinted">
      <p>
        {isBorrowed
          ? yours
          : t(`${borrower} joue ce personnage pour la séance.`, `${borrower} plays this character for the session.`)}
      </p>
      {mayAct() && (isBorrowed || isStaff() || keeps(character)) && (
        <Button onClick={() => send({ type: "character.return", args: { character } }).catch(complain)}>
          {isBorrowed ? t("Rendre", "Give back") : t("Reprendre", "Take back")}
        </Button>
      )}
    </div>
  );
}
