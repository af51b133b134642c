// The devices that sign in the viewer's name, and what this one has witnessed.

import { Panel } from "../kit/controls";
import { t } from "../kit/language";
import { ownDevices, ownKey, past } from "../link/device";
import { tally } from "../link/witnessing";
import { fingerprint, seqIn } from "../model/signatures";
import { myself } from "../model/table";

export function Devices() {
  if (myself()?.role === "spectator") return null;
  const [key, { follows }] = [ownKey(), past()];
  const others = ownDevices.value.filter((other) => other.key !== key);
  return (
    <Panel title={t("Ma signature", "My signature")}>
      <p class="muted">
        {t(
          "Cet appareil signe vos jets, pour que l’hébergeur ne puisse pas choisir vos dés. En cas de contrôle, on pourra vous demander son empreinte.",
          "This device signs your rolls, so that the host cannot choose your dice. Whoever audits the campaign may ask you for its fingerprint.",
        )}
      </p>
      <dl class="facts">
        <dt>{t("Empreinte de cet appareil", "This device’s fingerprint")}</dt>
        <dd>
          <code>{fingerprint(key)}</code>
        </dd>
        {follows && <dt>{t("Dernière entrée publique signée ici", "Last public entry signed here")}</dt>}
        {follows && <dd>{seqIn(follows)}</dd>}
        {others.length > 0 && <dt>{t("Signent aussi en votre nom", "Also signing in your name")}</dt>}
        {others.map(({ key, relinked }) => (
          <dd key={key}>
            <code>{fingerprint(key)}</code>
            {relinked && t(" · par un lien créé par un MJ ou l’hébergeur", " · by a link that a GM or the host issued")}
          </dd>
        ))}
      </dl>
      <Witnessed {...tally()} />
    </Panel>
  );
}

function Witnessed({ given, unused }: { given: number; unused: number }) {
  if (!given) return null;
  return (
    <>
      <p>{t(`Jets du MJ contresignés ici : ${given}.`, `Rolls by staff witnessed here: ${given}.`)}</p>
      {unused > 0 && (
        <p class="notice">
          {t(
            `Parmi eux, absents du journal ou notés sans témoin : ${unused}. Une mauvaise connexion suffit à l’expliquer. Si la vôtre est bonne, l’hébergeur écarte peut-être des jets.`,
            `Of those, missing from the log or shown with no witness: ${unused}. A poor connection is enough to explain that. If yours is good, the host may be setting rolls aside.`,
          )}
        </p>
      )}
    </>
  );
}
