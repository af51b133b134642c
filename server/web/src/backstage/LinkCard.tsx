// A link, to copy or to scan.

import "../css/backstage.css";
import { copy } from "../kit/clipboard";
import { Button } from "../kit/controls";
import { t } from "../kit/language";

export type Way = { link: string; qr?: string };

export const LinkCard = ({ link, qr, label }: Way & { label: string }) => (
  <div class="link-card">
    {qr && <img src={qr} alt={t("QR code du lien", "QR code of the link")} />}
    <input readOnly value={link} aria-label={label} />
    <Button look="primary" onClick={() => copy(link)}>
      {t("Copier le lien", "Copy the link")}
    </Button>
  </div>
);
