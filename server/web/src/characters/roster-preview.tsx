// What an import would store: the values that it changes, and a short table for each new character.

import { Changes } from "../disputes/Changes";
import { Button } from "../kit/controls";
import type { Json } from "../kit/json";
import { t, typeset } from "../kit/language";
import { Shortlist } from "../kit/shortlist";
import type { Game } from "../protocol/games";
import { SecrecyBadges } from "../sheets/Secrecy";
import { SheetSummary } from "./summary";

export function RosterPreview({ game, reply, onUpdate }: { game: Game; reply: Json; onUpdate?: () => void }) {
  const { sheets, warnings, changes, updated, namesakes } = reply;
  const count = sheets.length;
  return (
    <>
      {changes && <h3>{t(`Fiches modifiées (${updated.length})`, `Changed sheets (${updated.length})`)}</h3>}
      {changes && (changes.length ? <Changes rows={changes} /> : <p>{t("Aucune différence.", "Nothing differs.")}</p>)}
      {!changes && <h3>{t(`Aperçu (${count})`, `Preview (${count})`)}</h3>}
      {changes && count > 0 && <h3>{t(`Nouveaux personnages (${count})`, `New characters (${count})`)}</h3>}
      {warnings.length > 0 && (
        <ul class="notice">
          {warnings.map((text: string) => (
            <li>{typeset(text)}</li>
          ))}
        </ul>
      )}
      {namesakes && onUpdate && (
        <Button onClick={onUpdate}>{t("Les mettre à jour plutôt", "Update them instead")}</Button>
      )}
      <Shortlist
        label={t("Chercher dans le fichier", "Find in the file")}
        ids={Object.keys(sheets)}
        textOf={(rank) => sheets[rank].name}
      >
        {(some) => (
          <dl class="newcomers">
            {some.map((rank) => (
              <Newcomer key={rank} game={game} listed={sheets[rank]} />
            ))}
          </dl>
        )}
      </Shortlist>
    </>
  );
}

function Newcomer({ game, listed }: { game: Game; listed: Json }) {
  const { name, sheet, player, extras, saved_rolls, hidden, offstage, alias } = listed;
  return (
    <div>
      <dt>
        {player ? `${name} (${player})` : name} <SecrecyBadges hidden={hidden} offstage={offstage} alias={alias} />
      </dt>
      <dd>
        <SheetSummary game={game} sheet={{ ...sheet, extras, saved_rolls }} />
      </dd>
    </div>
  );
}
