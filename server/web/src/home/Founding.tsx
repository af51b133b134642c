// A new campaign.

import { useSignal } from "@preact/signals";
import { ForumField, GamesField, NameField, OptionFields } from "../backstage/CampaignFields";
import { argsOf, draftOf } from "../backstage/draft";
import { Form } from "../forms/form";
import { bind, TextField } from "../forms/inputs";
import { Panel } from "../kit/controls";
import { language, t } from "../kit/language";
import { api, Problem, tableUrl } from "../link/http";
import { word } from "../model/catalogue";

/** `name` is the GM’s, until they type another. */
export function Founding({ token: key, name = word("gm") }: { token: string; name?: string }) {
  const draft = useSignal(draftOf({ systems: [], options: { language } }));
  const gm = useSignal<string | undefined>(name);

  async function run() {
    if (!draft.value.systems.length)
      throw new Problem({ field: "systems", detail: t("Choisissez au moins un jeu.", "Choose at least one game.") });
    const { id, token } = await api("campaigns", { token: key, body: { ...argsOf(draft.value), gm_name: gm.value } });
    location.assign(tableUrl(id, { token, new: "" }));
  }

  return (
    <Panel title={t("Nouvelle campagne", "New campaign")}>
      <Form buttons={[{ label: t("Créer la campagne", "Create the campaign"), run }]}>
        <NameField draft={draft} />
        <GamesField draft={draft} />
        <TextField label={t("Votre nom", "Your name")} path="gm_name" {...bind(gm)} />
        <ForumField draft={draft} />
        <OptionFields draft={draft} />
      </Form>
    </Panel>
  );
}
