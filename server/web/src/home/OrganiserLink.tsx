// An organiser's link, to copy or to scan.

import { LinkCard, type Way } from "../backstage/LinkCard";
import { Dialog, openDialog } from "../kit/dialog";
import { t } from "../kit/language";
import { api } from "../link/http";

/** A new key is shown only once, so its `link` stands in if the server cannot be asked for the QR code. */
export async function showOrganiserLink(name: string, token: string, advice: string, link: string) {
  const way: Way & { local?: boolean } = await api("organiser/link", { token }).catch(() => ({
    link,
  }));
  const title = t(`Lien d’organisateur : ${name}`, `Organiser’s link: ${name}`);
  openDialog(
    <Dialog title={title} ignoresStrayTaps>
      <p>{advice}</p>
      {way.local && (
        <p class="notice">
          {t(
            "Ce lien ne s’ouvre que sur cet ordinateur. Une fois le serveur en ligne, il suffit de le coller sur sa page d’accueil.",
            "This link opens on this computer only. Once the server is online, it can be pasted on its home page.",
          )}
        </p>
      )}
      <LinkCard link={way.link} qr={way.qr} label={t("Lien", "Link")} />
    </Dialog>,
  );
}
