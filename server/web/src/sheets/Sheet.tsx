// A character's whole sheet, as its game lays it out.

import { Conditions } from "../fight/Conditions";
import { ReviewNotice } from "../forum/Review";
import { t } from "../kit/language";
import { LoanNotice } from "../loans/Loan";
import { labelOf } from "../model/catalogue";
import { need } from "../model/details";
import { characterOf, table } from "../model/table";
import { Notes } from "../notes/Notes";
import { Additions, Extras, SavedRolls } from "./Extras";
import { Footer } from "./Footer";
import { ClaimButton, Heading } from "./Heading";
import { useLayout } from "./layouts";
import { Parts } from "./Parts";

export function Sheet({ id }: { id: string }) {
  const [layout, character] = [useLayout(`sheet:${id}`), characterOf(id)];
  need(id);
  if (!character) return null;
  return (
    <article class="panel sheet" data-key={id} aria-busy={layout === undefined}>
      <Heading id={id} subtitle={layout?.subtitle} isWhole>
        <h2>{character.name}</h2>
      </Heading>
      <ClaimButton id={id} />
      <ReviewNotice id={id} />
      <Conditions id={id} />
      <LoanNotice character={id} />
      {layout ? <Parts parts={layout.parts} /> : <Absence isHidden={layout === null} />}
      <Extras id={id} isWhole />
      <SavedRolls id={id} isWhole />
      <Additions id={id} />
      {character.sheet?.notes && (
        <div class="group">
          <h3>{labelOf("notes")}</h3>
          <p class="prose">{character.sheet.notes}</p>
        </div>
      )}
      <Notes character={id} />
      <Footer id={id} />
    </article>
  );
}

function Absence({ isHidden }: { isHidden: boolean }) {
  if (isHidden)
    return <p class="empty">{t("Cette fiche est cachée aux joueurs.", "This sheet is hidden from the players.")}</p>;
  if (table.link.value !== "down") return <div class="on-its-way" />;
  return (
    <p class="empty">
      {t("La fiche s’affichera au retour de la liaison.", "The sheet will show once the link is back.")}
    </p>
  );
}
