// What can be done about one member.

import { useSignal } from "@preact/signals";
import { confirmAndSend } from "../disputes/open";
import { FormDialog } from "../forms/form";
import { bind, FlagField, TextField } from "../forms/inputs";
import { Closed, Dialog, openDialog, useClose } from "../kit/dialog";
import { t } from "../kit/language";
import { send } from "../link/outbox";
import { labelOf } from "../model/catalogue";
import { mayAdminister, memberOf, nameOf } from "../model/table";
import { openRelink } from "./access";
import { tellIfNumbered } from "./numbered";
import { Setting, Settings } from "./Settings";

type Props = { member: string };

export const openMember = (member: string) => openDialog(<Choices member={member} />);
export const openRename = (member: string) => openDialog(<Rename member={member} />);

const Gone = () => <Closed because={t("Ce membre a quitté la table.", "This member has left the table.")} />;

function Choices({ member }: Props) {
  const close = useClose();
  const then = (next: () => unknown) => () => (close(), next());
  if (!memberOf(member)) return <Gone />;
  return (
    <Dialog title={nameOf(member)}>
      <Settings>
        <Setting label={t("Renommer", "Rename")} onClick={then(() => openRename(member))} />
        {mayAdminister() && (
          <Setting
            label={t("Nouveau lien", "New link")}
            hint={t("Si son lien est perdu, ou connu d’un autre.", "If their link is lost, or known to someone else.")}
            onClick={then(() => openRelink(member))}
          />
        )}
        <Setting
          isGrave
          label={t("Retirer", "Remove")}
          hint={t(
            "Ce membre perd sa place. Son nom et ses textes restent.",
            "They lose their seat. Their name and words stay.",
          )}
          onClick={then(() => openDialog(<Removal member={member} />))}
        />
        {mayAdminister() && (
          <Setting
            isGrave
            label={t("Effacer", "Erase")}
            hint={t(
              "Il perd sa place, et son nom et ses textes disparaissent pour toujours.",
              "They lose their seat, and their name and words go for good.",
            )}
            onClick={then(() => confirmAndSend({ type: "member.erase", args: { member } }, nameOf(member)))}
          />
        )}
      </Settings>
    </Dialog>
  );
}

function Rename({ member }: Props) {
  const name = useSignal<string | undefined>(nameOf(member));

  async function run() {
    const { command } = await send({ type: "member.rename", args: { member, name: name.value ?? "" } });
    tellIfNumbered(name.value, command.args.name);
  }

  if (!memberOf(member)) return <Gone />;
  return (
    <FormDialog title={t("Renommer", "Rename")} buttons={[{ label: t("Enregistrer", "Save"), run }]}>
      <TextField label={labelOf("name")} path="name" required {...bind(name)} />
      <p class="muted">
        {t(
          "Le journal garde l’ancien nom sur les entrées passées. Un nom déjà pris reçoit un numéro.",
          "Past entries keep the former name. A name that is taken gets a number.",
        )}
      </p>
    </FormDialog>
  );
}

function Removal({ member }: Props) {
  const [found, renews] = [memberOf(member), useSignal(true)];
  if (!found) return <Gone />;
  const { name, sponsor } = found;
  const run = () => send({ type: "member.remove", args: { member, renew_invites: !sponsor && renews.value } });
  return (
    <FormDialog title={t(`Retirer ${name}`, `Remove ${name}`)} buttons={[{ label: t("Confirmer", "Confirm"), run }]}>
      <p>
        {t(
          `${name} perdra l’accès à la table. Ses personnages et ses jets restent.`,
          `${name} will lose access to the table. Their characters and rolls remain.`,
        )}
      </p>
      {!sponsor && (
        <FlagField label={labelOf("renew_invites")} {...bind(renews)}>
          <p class="muted">
            {t(
              "Sans cela, son ancienne invitation lui permet de revenir. Les autres membres gardent leur place, mais tout lien d’invitation déjà publié sera à remplacer.",
              "Otherwise their old invite lets them back in. The other members keep their seats, but any invite link that you have posted must be replaced.",
            )}
          </p>
        </FlagField>
      )}
    </FormDialog>
  );
}
