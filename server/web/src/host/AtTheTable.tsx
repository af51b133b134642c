// What the host sees of their machine without leaving their table.

import { useEffect } from "preact/hooks";
import { openInvites } from "../backstage/open";
import { Button } from "../kit/controls";
import { t } from "../kit/language";
import { tab } from "../kit/storage";
import { isGm } from "../model/table";
import { isAtTheHost, useHosting } from "./controls";
import { DROPPED, Internet, WiFi } from "./Ways";

/** The tunnel's address that an invite last showed. */
const SHOWN = "address-shown";

export function TunnelNews() {
  const { state, address, has_moved } = useHosting()?.online ?? {};
  const isNew = state === "online" && has_moved && address !== tab.get(SHOWN);
  return (
    <div aria-live="polite">
      {state === "dropped" && <p class="notice device-news">{DROPPED}</p>}
      {isNew && isGm() && (
        <div class="notice device-news">
          <p>
            {t(
              "Vous êtes de nouveau en ligne, à une autre adresse. Renvoyez l’invitation à vos joueurs : ils y reprendront leur place.",
              "You are online again, at another address. Send your players the invite again, and they will get their seats back there.",
            )}
          </p>
          <Button onClick={() => openInvites()}>{t("Voir l’invitation", "Show the invite")}</Button>
        </div>
      )}
    </div>
  );
}

/** In the invite, whose link changes with them. */
export function WaysIn({ onChange }: { onChange: () => void }) {
  const host = useHosting();
  useEffect(() => void (host && onChange()), [host?.public_url, host?.controls]);
  useEffect(() => void tab.set(SHOWN, host?.online.address), [host?.online.address]);
  if (!(host && isAtTheHost.value)) return null;
  return (
    <div class="ways">
      <WiFi {...host} />
      <Internet {...host} />
    </div>
  );
}
