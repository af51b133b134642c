// All that a ruling will change: the values, and the fate of each later entry.

import type { Children } from "../kit/controls";
import { t } from "../kit/language";
import type { Preview } from "../protocol/commands";
import type { Later, Quoted } from "../protocol/quotes";
import { Changes } from "./Changes";
import { numbered, Quote } from "./Quote";
import type { Ruling } from "./rulings";

const FATES = {
  undone: { look: "going", words: t("Annulée aussi", "Undone too") },
  may_be_undone: { look: "at-risk", words: t("Annulée si les dés l’exigent", "Undone if the dice require it") },
  carried: { look: "carried", words: t("Conservée, totaux à jour", "Kept, with new totals") },
  restored: { look: "restored", words: t("Rétablie", "Restored") },
};

/** `value` is the later entries that the GM chooses to strike out. */
type Striking = { value: number[]; onChange: (struck: number[]) => void };
type Props = Striking & { ruling: Ruling; preview?: Preview; hasFailed: boolean };

export function Consequences({ ruling, preview, hasFailed, ...striking }: Props) {
  const waiting = hasFailed
    ? t("Elles n’ont pas pu être établies.", "They could not be worked out.")
    : t("Le greffier fait les comptes…", "The clerk is working them out…");
  return (
    <>
      <h3>{t("Conséquences", "Consequences")}</h3>
      {preview ? <Foreseen ruling={ruling} preview={preview} {...striking} /> : <p class="muted">{waiting}</p>}
    </>
  );
}

function Foreseen({ ruling, preview, ...striking }: Striking & { ruling: Ruling; preview: Preview }) {
  const { later = [], restored = [], moved = [], drop = [], patch } = preview;
  const rolls = preview.parts?.filter((part) => "dice" in part || part.kind === "ranking") ?? [];
  const untold = drop.length - later.filter(({ fate }) => fate === "undone").length;
  return (
    <>
      {ruling === "correct" && rolls.length > 0 && (
        <div class="exhibit corrected">
          <small>{t("Une fois corrigée", "Once corrected")}</small>
          <Quote entry={{ seq: 0, parts: rolls }} />
        </div>
      )}
      {ruling === "correct" && !patch && (
        <p>
          {t("Il faut d’autres dés, lancés dans la situation d’alors.", "It needs more dice, rolled as things stood.")}
        </p>
      )}
      <Changes rows={moved} more={preview.moved_more} headed />
      {!moved.length && <p class="muted">{t("Aucune valeur ne change.", "No value changes.")}</p>}
      {later.length + restored.length > 0 && (
        <>
          <h4>{restored.length ? t("Autres entrées", "Other entries") : t("Entrées suivantes", "Later entries")}</h4>
          <ol class="fates">
            {restored.map((entry) => (
              <Fate key={entry.seq} entry={entry} fate="restored" />
            ))}
            {later.map((entry) => (
              <Fate key={entry.seq} entry={entry.becomes ?? entry} fate={entry.fate}>
                <StrikeBox entry={entry} {...striking} />
              </Fate>
            ))}
          </ol>
        </>
      )}
      {untold > 0 && (
        <p class="notice">{t(`… et ${untold} de plus à annuler.`, `… and ${untold} more to be undone.`)}</p>
      )}
      {preview.older_rules && (
        <p class="muted">
          {t(
            "Certaines ont été jouées sous d’anciennes règles. Celles qui restent suivront les règles actuelles.",
            "Some were played under older rules. Those that stand will follow today’s.",
          )}
        </p>
      )}
      {preview.sampled && <p class="muted">{tooManyOutcomes(Boolean(preview.may_drop))}</p>}
    </>
  );
}

const Fate = ({ entry, fate, children }: { entry: Quoted; fate: keyof typeof FATES } & Children) => (
  <li class={FATES[fate].look} data-key={entry.seq}>
    <header>
      <small>{[numbered(entry.seq), entry.author_name].filter(Boolean).join(" · ")}</small>{" "}
      <span class="badge">{FATES[fate].words}</span>
    </header>
    <Quote entry={entry} brief={fate === "undone"} />
    {children}
  </li>
);

function StrikeBox({ entry: { seq, fate }, value, onChange }: Striking & { entry: Later }) {
  const isChosen = value.includes(seq);
  if (fate === "undone" && !isChosen) return null;
  const toggle = () => onChange(isChosen ? value.filter((other) => other !== seq) : [...value, seq]);
  return (
    <label class="flag">
      <input type="checkbox" checked={isChosen} onChange={toggle} />
      {t(`Annuler aussi la n°\u00a0${seq}`, `Undo entry ${seq} too`)}
    </label>
  );
}

/** The line that stays in sight beside the button that confirms. */
export function tally({ moved = [], moved_more = 0, drop = [], later = [] }: Preview) {
  const [values, going] = [moved.length + moved_more, drop.length];
  const atRisk = later.filter(({ fate }) => fate === "may_be_undone").length;
  return [
    values && t(`${values} changement${values > 1 ? "s" : ""}.`, `${values} change${values > 1 ? "s" : ""}.`),
    going === 1 && t("Une autre entrée est annulée.", "One other entry is undone."),
    going > 1 && t(`${going} autres entrées sont annulées.`, `${going} other entries are undone.`),
    atRisk === 1 && t("Une entrée dépend des nouveaux dés.", "One entry depends on the new dice."),
    atRisk > 1 && t(`${atRisk} entrées dépendent des nouveaux dés.`, `${atRisk} entries depend on the new dice.`),
    !going && !atRisk && t("Aucune autre entrée n’est annulée.", "No other entry is undone."),
  ]
    .filter(Boolean)
    .join(" ");
}

function tooManyOutcomes(reachesEntries: boolean) {
  return reachesEntries
    ? t(
        "Les dés ont trop d’issues pour les essayer toutes. Une issue rare peut changer d’autres valeurs, ou faire annuler une autre de ces entrées.",
        "The dice have too many outcomes to try them all. A rare one may change other values, or undo another of these entries.",
      )
    : t(
        "Les dés ont trop d’issues pour les essayer toutes. Une issue rare peut changer d’autres valeurs.",
        "The dice have too many outcomes to try them all. A rare one may change other values.",
      );
}
