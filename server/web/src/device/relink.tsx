// An installed app that has no token: it has no address bar, so it asks for the link.

import { useSignal } from "@preact/signals";
import { Form } from "../forms/form";
import { bind, TextField } from "../forms/inputs";
import { Panel } from "../kit/controls";
import { t } from "../kit/language";
import { campaignId, Problem, tableIn, tableUrl } from "../link/http";
import { seats } from "../link/seats";
import { Landing } from "../shell/landing";
import { showPage } from "../shell/page";

export const askForLink = () => showPage(<Relink />);

function Relink() {
  const link = useSignal<string | undefined>(undefined);
  const known = seats().filter(({ campaign }) => campaign === campaignId);

  function open() {
    const table = tableIn(link.value);
    if (table?.campaign === campaignId) return location.assign(table.url);
    const detail = t("Ce n’est pas un lien vers cette table.", "That is not a link to this table.");
    throw new Problem({ field: "link", detail });
  }

  return (
    <Landing>
      <Panel title={t("Reprendre votre place", "Back to your seat")}>
        <p>
          {t(
            "Cette application n’a pas votre lien personnel. Copiez-le depuis les Coulisses, dans votre navigateur. Si vous l’avez perdu, collez ici l’invitation de la table, puis touchez « J’ai déjà une place ».",
            "This app does not have your personal link. Copy it from Backstage, in your browser. If you have lost it, paste the table’s invite here, then tap “I already have a seat”.",
          )}
        </p>
        <Form buttons={[{ label: t("Ouvrir la table", "Open the table"), run: open }]}>
          <TextField label={t("Votre lien", "Your link")} path="link" required {...bind(link)} />
        </Form>
        <div class="inline">
          {known.map(({ name, token }) => (
            <a class="button" href={tableUrl(campaignId, { token })}>
              {t(`Continuer en tant que ${name}`, `Go on as ${name}`)}
            </a>
          ))}
        </div>
      </Panel>
    </Landing>
  );
}
