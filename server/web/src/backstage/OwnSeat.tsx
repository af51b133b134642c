// The viewer's own seat: their name, their link, and the ways of giving it up.

import { confirmAndSend } from "../disputes/open";
import { FlagField } from "../forms/inputs";
import { Panel } from "../kit/controls";
import { say, t } from "../kit/language";
import { device } from "../kit/storage";
import { campaignId, root } from "../link/http";
import { forgetSeat } from "../link/seats";
import { commandOf } from "../model/catalogue";
import { isReplaying, mayAct, mayEnterDice, myself, table } from "../model/table";
import type { Order } from "../protocol/commands";
import { showOwnLink } from "./access";
import { openRename } from "./membership";
import { askFirst, Setting, Settings } from "./Settings";

const FORGET = t("Oublier sur cet appareil", "Forget on this device");

async function forget() {
  await forgetSeat(campaignId, table.token.value);
  location.assign(root);
}

const Leaving = ({ label, hint, order }: { label: string; hint: string; order: Order }) => (
  <Setting isGrave label={label} hint={hint} onClick={() => confirmAndSend(order, myself()?.name ?? "", label)} />
);

export function OwnSeat() {
  const me = table.me.value;
  const warning = t(
    "Pour revenir, il faudra votre lien personnel, ou un nouveau lien du MJ.",
    "To come back you will need your personal link, or a new one from the GM.",
  );
  return (
    <Panel title={t("Ma place", "My seat")}>
      {mayAct() && mayEnterDice() && (
        <FlagField
          label={t("Je lance de vrais dés et je saisis leurs faces", "I roll real dice and enter their faces")}
          value={Boolean(device.get("real-dice"))}
          onChange={(does) => device.set("real-dice", does)}
        />
      )}
      <Settings>
        {!isReplaying() && (
          <Setting label={t("Changer de nom", "Change my name")} hint={myself()?.name} onClick={() => openRename(me)} />
        )}
        <Setting
          label={t("Mon lien personnel", "My personal link")}
          hint={t("Pour retrouver votre place sur un autre appareil.", "To find your seat on another device.")}
          onClick={showOwnLink}
        />
        <Setting
          label={FORGET}
          hint={t("Vous gardez votre place à la table.", "You keep your seat at the table.")}
          onClick={() => askFirst(FORGET, warning, forget)}
        />
        {!isReplaying() && (
          <>
            <Leaving
              label={say(commandOf("member.leave").caption)}
              hint={t("Votre nom et vos textes restent.", "Your name and words stay.")}
              order={{ type: "member.leave", args: {} }}
            />
            <Leaving
              label={t("Partir et effacer mon nom", "Leave and erase me")}
              hint={t("Votre nom et vos textes disparaissent pour toujours.", "Your name and words go for good.")}
              order={{ type: "member.erase", args: { member: me } }}
            />
          </>
        )}
      </Settings>
    </Panel>
  );
}
