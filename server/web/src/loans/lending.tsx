// Choosing whom to lend a character to.

import { useSignal } from "@preact/signals";
import { FormDialog } from "../forms/form";
import { bind } from "../forms/inputs";
import { SelectField } from "../forms/pickers";
import { Closed, openDialog } from "../kit/dialog";
import { alphabetical, t } from "../kit/language";
import { toast } from "../kit/notices";
import { Problem } from "../link/http";
import { send } from "../link/outbox";
import { characterOf, live, nameOf } from "../model/table";
import { borrowersOf } from "./borrowers";

export const openLending = (character: string) => openDialog(<Lending character={character} />);

function Lending({ character }: { character: string }) {
  const options = borrowersOf(character)
    .map((value) => ({ value, label: nameOf(value) }))
    .sort((a, b) => alphabetical(a.label, b.label));
  const member = useSignal(options.length === 1 ? options[0].value : undefined);
  const [found, name] = [characterOf(character), nameOf(character)];

  async function run() {
    if (!member.value) throw new Problem({ field: "member", detail: t("Choisissez un joueur.", "Choose a player.") });
    await send({ type: "character.lend", args: { character, member: member.value } });
    // The sheet says so at its head, far above the button.
    const borrower = nameOf(member.value);
    toast(t(`${borrower} joue ${name} pour la séance.`, `${borrower} plays ${name} for the session.`));
  }

  if (!found || found.lent_by) return <Closed />;
  return (
    <FormDialog title={t(`Prêter ${name}`, `Lend ${name}`)} buttons={[{ label: t("Prêter", "Lend"), run }]}>
      <SelectField label={t("À qui ?", "To whom?")} path="member" options={options} {...bind(member)} />
      <p>
        {live.session.value
          ? t("Le prêt prend fin de lui-même avec la séance.", "The loan ends by itself with the session.")
          : t(
              "Le prêt commence maintenant, et prend fin avec la prochaine séance.",
              "The loan starts now, and lasts until the end of the next session.",
            )}
      </p>
      <p class="muted">
        {t(
          "Vous pouvez reprendre le personnage à tout moment. Ses notes privées ne sont pas prêtées.",
          "You can take the character back at any time. Its private notes are not lent.",
        )}
      </p>
    </FormDialog>
  );
}
