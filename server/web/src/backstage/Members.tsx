// Who is at the table, and the ways of letting others in.

import { Button, Panel } from "../kit/controls";
import { say, t } from "../kit/language";
import { Shortlist } from "../kit/shortlist";
import { send } from "../link/outbox";
import { commandOf, labelOf } from "../model/catalogue";
import { byName, mayAct, mayAdminister, memberOf, nameOf, shown, table } from "../model/table";
import { Presence } from "../sheets/Presence";
import { openInvites, openNewBot } from "./access";
import { openMember } from "./membership";
import { askFirst, Setting, Settings } from "./Settings";

export function Members() {
  const renewal = say(commandOf("invites.renew").caption);
  const warning = t(
    "Les anciens liens d’invitation cesseront de fonctionner. Les membres gardent leur place.",
    "The old invite links will stop working. Members keep their seats.",
  );
  return (
    <Panel title={t("Membres", "Members")}>
      <Shortlist label={t("Chercher un membre", "Find a member")} ids={byName(shown.members.value)} textOf={nameOf}>
        {(some) => (
          <ul class="list">
            {some.map((id) => (
              <Member key={id} id={id} />
            ))}
          </ul>
        )}
      </Shortlist>
      {mayAdminister() && (
        <Button icon="invite" onClick={openInvites}>
          {t("Inviter", "Invite")}
        </Button>
      )}
      {mayAct() && (
        <Settings>
          <Setting
            label={t("Ajouter un robot", "Add a bot")}
            hint={t("Un programme qui joue en votre nom.", "A program that plays on your behalf.")}
            onClick={openNewBot}
          />
          {mayAdminister() && (
            <Setting
              label={renewal}
              hint={t("Si un lien d’invitation a trop circulé.", "If an invite link has gone too far.")}
              onClick={() => askFirst(renewal, warning, () => send({ type: "invites.renew", args: {} }))}
            />
          )}
        </Settings>
      )}
    </Panel>
  );
}

function Member({ id }: { id: string }) {
  const [member, me] = [memberOf(id), table.me.value];
  if (!member) return null;
  const { name, role, sponsor } = member;
  const mayManage = id !== me && (mayAdminister() || (mayAct() && sponsor === me));
  return (
    <li class="listed" data-key={id}>
      <p>
        <Presence member={id} />{" "}
        <small>{sponsor ? t(`Robot pour ${nameOf(sponsor)}`, `${nameOf(sponsor)}’s bot`) : labelOf(role)}</small>
      </p>
      {mayManage && (
        <Button look="quiet" aria-label={t(`Gérer ${name}`, `Manage ${name}`)} onClick={() => openMember(id)}>
          {t("Gérer", "Manage")}
        </Button>
      )}
    </li>
  );
}
