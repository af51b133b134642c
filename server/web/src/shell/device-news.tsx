// What a member should know of their devices. Both things are most often innocent, so neither is an alarm.

import type { ComponentChildren } from "preact";
import { Button } from "../kit/controls";
import { t } from "../kit/language";
import { device } from "../kit/storage";
import { isOwnKey, ownDevices } from "../link/device";
import { tally } from "../link/witnessing";
import { fingerprint } from "../model/signatures";
import { table } from "../model/table";
import { StorageNews } from "./storage-news";

/** A phone that falls asleep now and then leaves fewer signatures unused. */
const UNUSED_TO_TELL = { count: 5, share: 0.25 };

const shelf = (name: string) => `${name}.${table.me.value}`;

export const takeDevicesAsKnown = () =>
  device.set(
    shelf("devices-told"),
    ownDevices.value.map(({ key }) => key),
  );

export const DeviceNews = () => (
  <div aria-live="polite">
    <OtherDevices />
    <UnusedSignatures />
    <StorageNews />
  </div>
);

function OtherDevices() {
  const told: string[] = device.get(shelf("devices-told")) ?? [];
  const news = ownDevices.value.filter(({ key }) => !isOwnKey(key) && !told.includes(key));
  if (!news.length) return null;
  const prints = news.map(({ key }) => fingerprint(key)).join(", ");
  return (
    <News onRead={takeDevicesAsKnown}>
      {t(`Un autre appareil signe en votre nom (${prints}).`, `Another device signs in your name (${prints}).`)}
      {news.some(({ relinked }) => relinked) &&
        t(
          " Il est entré par un lien qu’un MJ ou l’hébergeur a créé.",
          " It came through a link that a GM or the host issued.",
        )}
      {t(" Si ce n’est pas le vôtre, prévenez la table.", " If it is not yours, tell the table.")}
    </News>
  );
}

function UnusedSignatures() {
  const [now, told] = [tally(), device.get(shelf("unused-told")) ?? { given: 0, unused: 0 }];
  const [given, unused] = [now.given - told.given, now.unused - told.unused];
  if (unused < Math.max(UNUSED_TO_TELL.count, given * UNUSED_TO_TELL.share)) return null;
  return (
    <News onRead={() => device.set(shelf("unused-told"), now)}>
      {t(
        `${unused} jets du MJ que cet appareil a contresignés ne figurent pas comme tels au journal. Une mauvaise connexion suffit à l’expliquer. Si la vôtre est bonne, parlez-en à la table.`,
        `${unused} rolls by staff that this device witnessed are not in the log as such. A poor connection is enough to explain that. If yours is good, tell the table.`,
      )}
    </News>
  );
}

const News = ({ onRead, children }: { onRead: () => void; children: ComponentChildren }) => (
  <div class="notice device-news">
    <p>{children}</p>
    <Button onClick={onRead}>{t("Compris", "Got it")}</Button>
  </div>
);
