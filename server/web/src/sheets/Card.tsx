// Characters at a glance.

import { Conditions } from "../fight/Conditions";
import { t } from "../kit/language";
import { Shortlist } from "../kit/shortlist";
import { need } from "../model/details";
import { openSheet } from "../model/navigation";
import { nameOf } from "../model/table";
import { Extras, SavedRolls } from "./Extras";
import { ClaimButton, Heading } from "./Heading";
import { useLayout } from "./layouts";
import { Parts } from "./Parts";

export const Cards = ({ ids }: { ids: readonly string[] }) => (
  <Shortlist label={t("Chercher un personnage", "Find a character")} ids={ids} textOf={nameOf}>
    {(some) => (
      <div class="cards">
        {some.map((id) => (
          <Card key={id} id={id} />
        ))}
      </div>
    )}
  </Shortlist>
);

function Card({ id }: { id: string }) {
  const layout = useLayout(`card:${id}`);
  need(id);
  return (
    <article class="panel sheet card" data-key={id} aria-busy={layout === undefined}>
      <Heading id={id} subtitle={layout?.subtitle}>
        <h3>
          <button type="button" class="title" onClick={() => openSheet(id)}>
            {nameOf(id)}
          </button>
        </h3>
      </Heading>
      <Conditions id={id} />
      {layout && <Parts parts={layout.parts} />}
      <Extras id={id} />
      <SavedRolls id={id} />
      <ClaimButton id={id} />
    </article>
  );
}
