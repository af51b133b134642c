// The foot of a sheet: what is used every evening, and the rest folded away.

import { useState } from "preact/hooks";
import { exportRoster, openDuplicate, openSeating } from "../characters/open";
import { openPalette } from "../commands/open";
import { openHistory } from "../disputes/open";
import { openRecord } from "../forum/open";
import { WithdrawalButton } from "../forum/Review";
import { Button } from "../kit/controls";
import { say, t } from "../kit/language";
import { LendButton } from "../loans/Loan";
import { commandOf, gameOf } from "../model/catalogue";
import { characterOf, controls, isStaff, mayEditSheets, mayRule } from "../model/table";
import type { Character } from "../protocol/state";
import { CommandButton } from "./CommandButton";

export function Footer({ id }: { id: string }) {
  const [isOpen, setOpen] = useState(false);
  const character = characterOf(id);
  if (!character || !(character.sheet || controls(id) || gameOf(character.system).has_duels)) return null;
  const history = () => openHistory(id, [], t("toute la fiche", "the whole sheet"));
  return (
    <footer>
      <div class="tools">
        {controls(id) && (
          <Button look="quiet captioned" icon="die" onClick={() => openPalette(id)}>
            {t("Toutes les actions", "All actions")}
          </Button>
        )}
        {character.sheet && (
          <>
            <Button look="quiet captioned" icon="history" onClick={history}>
              {t("Historique", "History")}
            </Button>
            <Button look="quiet captioned" icon="print" onClick={() => print()}>
              {t("Imprimer", "Print")}
            </Button>
          </>
        )}
        <Button look="quiet captioned" icon="more" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {t("Plus", "More")}
        </Button>
      </div>
      {isOpen && <More id={id} character={character} />}
    </footer>
  );
}

const bringIntoView = (element: HTMLElement | null) => void element?.scrollIntoView({ block: "nearest" });

function More({ id, character: { name, system, sheet, lent_by } }: { id: string; character: Character }) {
  const game = gameOf(system);
  return (
    <div class="more" ref={bringIntoView}>
      {controls(id) && mayEditSheets() && (isStaff() || !lent_by) && (
        <Button onClick={() => openSeating(id)}>
          {isStaff() ? say(commandOf("character.update").caption) : t("Renommer", "Rename")}
        </Button>
      )}
      <LendButton character={id} />
      {game.has_duels && <Button onClick={() => openRecord(id, name)}>{t("Palmarès", "Record")}</Button>}
      {sheet && (
        <Button onClick={() => exportRoster(game, "json", { character: id })}>{t("Exporter", "Export")}</Button>
      )}
      {mayRule() && sheet && <Button onClick={() => openDuplicate(id)}>{t("Dupliquer", "Duplicate")}</Button>}
      <WithdrawalButton id={id} />
      {mayRule() && <CommandButton type="character.retire" args={{ character: id }} look="grave" />}
    </div>
  );
}
