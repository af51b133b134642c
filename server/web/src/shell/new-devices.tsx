// Telling a member that another device has begun to sign in their name. It is most often their own, so this is no alarm.

import { Button } from "../kit/controls";
import { t } from "../kit/language";
import { device } from "../kit/storage";
import { isOwnKey, ownDevices } from "../link/device";
import { fingerprint } from "../model/signatures";
import { table } from "../model/table";

const shelf = () => `devices-told.${table.me.value}`;

/** Those that came after this one, and any that a GM may hold. */
function untold() {
  const all = ownDevices.value;
  const told: string[] = device.get(shelf()) ?? [];
  const own = all.findIndex(({ key }) => isOwnKey(key));
  const isNews = (rank: number) => own >= 0 && rank !== own && (rank > own || all[rank].relinked);
  return all.filter(({ key }, rank) => isNews(rank) && !told.includes(key));
}

function acknowledge() {
  const keys = ownDevices.value.map(({ key }) => key);
  device.set(shelf(), keys);
}

export function NewDevices() {
  const news = untold();
  if (!news.length) return null;
  const [prints, isRelinked] = [news.map(({ key }) => fingerprint(key)).join(", "), news.some((each) => each.relinked)];
  return (
    <div class="notice new-devices" role="status">
      <p>
        {t(`Un autre appareil signe en votre nom (${prints}).`, `Another device signs in your name (${prints}).`)}
        {isRelinked &&
          t(
            " Il est entré par un lien qu’un MJ ou l’hébergeur a créé.",
            " It came through a link that a GM or the host issued.",
          )}
        {t(" Si ce n’est pas le vôtre, prévenez la table.", " If it is not yours, tell the table.")}
      </p>
      <Button onClick={acknowledge}>{t("Compris", "Got it")}</Button>
    </div>
  );
}
