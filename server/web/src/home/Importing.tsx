// A campaign that moves here from another server.

import { useRef, useState } from "preact/hooks";
import { Form } from "../forms/form";
import { Labelled } from "../forms/inputs";
import { Panel } from "../kit/controls";
import { t } from "../kit/language";
import { api, Problem, tableUrl } from "../link/http";

type Imported = { id: string; entries: number; gms: { name: string; token: string; link: string }[] };
type Props = { token: string; hasRoom?: boolean; onChange?: () => void };

const PERHAPS_DONE = t(
  "Aucune réponse n’est venue, mais l’import continue peut-être. Rechargez cette page dans quelques minutes : si la campagne y figure, choisissez « Retrouver le lien du MJ ».",
  "No answer came, but the import may be going on. Load this page again in a few minutes: if the campaign is listed, choose “Recover the GM’s link”.",
);

/** With no room for another, it stays only to show the links of the last one. */
export function Importing({ token, hasRoom = true, onChange }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const [outcome, setOutcome] = useState<Imported | "working" | undefined>(undefined);

  async function run() {
    const input = picker.current!;
    const file = input.files?.[0];
    if (!file) throw new Problem({ detail: t("Choisissez d’abord un fichier.", "Choose a file first.") });
    setOutcome("working");
    try {
      setOutcome(await api("campaigns/import", { token, body: file }));
      onChange?.();
    } catch (problem) {
      setOutcome(undefined);
      throw problem instanceof Problem && problem.inconclusive ? new Problem({ detail: PERHAPS_DONE }) : problem;
    } finally {
      // A browser cannot read a chosen file that has changed since, and would not notice it being chosen again.
      input.value = "";
    }
  }

  if (!hasRoom && !outcome) return null;
  return (
    <Panel title={t("Importer une campagne", "Import a campaign")}>
      <Form buttons={[{ label: t("Importer la campagne", "Import the campaign"), look: "", run }]}>
        <p>
          {t(
            "Pour reprendre ici une campagne d’un autre serveur, choisissez le fichier que son MJ a obtenu avec « Exporter la campagne ».",
            "To carry on here with a campaign from another server, choose the file that its GM got from “Export the campaign”.",
          )}
        </p>
        <Labelled
          label={t("Fichier de campagne", "Campaign file")}
          control={(attributes) => <input {...attributes} ref={picker} type="file" accept=".jsonl,.json,.txt" />}
        />
      </Form>
      <div class="rows" aria-live="polite">
        {outcome === "working" ? (
          <p>
            {t(
              "Chaque entrée est rejouée. Pour une longue campagne, comptez quelques minutes.",
              "Every entry is being played again. A long campaign takes a few minutes.",
            )}
          </p>
        ) : (
          outcome && <Links {...outcome} />
        )}
      </div>
    </Panel>
  );
}

const Links = ({ id, entries, gms }: Imported) => (
  <>
    <p>
      {t(
        `La campagne est importée, et ses ${entries} entrées sont cohérentes. Les anciens liens ne valent pas ici : le MJ en remet de nouveaux aux membres.`,
        `The campaign is imported, and its ${entries} entries are consistent. The old links do not work here: the GM gives the members new ones.`,
      )}
    </p>
    <ul class="list rows">
      {gms.map(({ name, token, link }) => (
        <li key={token} class="group">
          <Labelled
            label={t(`Lien de ${name}`, `${name}’s link`)}
            control={(attributes) => <input {...attributes} readOnly value={link} />}
          />
          <a class="button" href={tableUrl(id, { token })}>
            {t(`Entrer sous le nom « ${name} »`, `Enter as ${name}`)}
          </a>
        </li>
      ))}
    </ul>
  </>
);
