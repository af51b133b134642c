// Downloading the report of a session, or of the whole campaign.

import { useSignal } from "@preact/signals";
import { FormDialog } from "../forms/form";
import { bind } from "../forms/inputs";
import { SelectField } from "../forms/pickers";
import { saveFile } from "../kit/clipboard";
import { openDialog } from "../kit/dialog";
import { t } from "../kit/language";
import { SecretsBox, timeZone } from "../log/sharing";
import { ask, live } from "../model/table";
import type { Session } from "../protocol/state";

const FORMATS = {
  html: { label: t("Page à lire ou imprimer", "A page to read or print"), extension: "html" },
  markdown: { label: "Markdown", extension: "md" },
  bbcode: { label: "BBCode", extension: "txt" },
  csv: { label: "CSV", extension: "csv" },
  text: { label: t("Texte", "Text"), extension: "txt" },
};
const OPTIONS = Object.entries(FORMATS).map(([value, { label }]) => ({ value, label }));

export const openReport = (session: Session) => openDialog(<Report session={session} />);

function Report({ session: { id, title } }: { session: Session }) {
  const format = useSignal<keyof typeof FORMATS>("html");
  const view = useSignal<"mine" | "players">("players");

  async function run() {
    // A GM reads the title even if it is masked, and a file's name travels with it.
    const name = view.value === "players" && live.campaign.value.masked ? t("Compte rendu", "Report") : title;
    const query = { session: id, format: format.value, tz: timeZone, view: view.value };
    saveFile(await ask("log", { query, read: "blob" }), `${name}.${FORMATS[query.format].extension}`);
  }

  return (
    <FormDialog title={title} buttons={[{ label: t("Télécharger", "Download"), run }]}>
      <SelectField label="Format" options={OPTIONS} {...bind(format)} />
      <SecretsBox view={view} />
    </FormDialog>
  );
}
