// Copying characters from another campaign, such as a GM's bestiary: its roster goes out there, and comes in here.

import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useState } from "preact/hooks";
import { FormDialog } from "../forms/form";
import { bind, FlagField, TextField } from "../forms/inputs";
import { SelectField } from "../forms/pickers";
import { openDialog } from "../kit/dialog";
import type { Json } from "../kit/json";
import { fold, t, typeset } from "../kit/language";
import { toast } from "../kit/notices";
import { Shortlist } from "../kit/shortlist";
import { Problem, randomId } from "../link/http";
import { labelOf } from "../model/catalogue";
import { readable } from "../model/erased";
import { ask, live } from "../model/table";
import type { Game } from "../protocol/games";
import { namesOfCopies } from "./draft";
import { RosterPreview } from "./roster-preview";
import { charactersOf, heldSources, type Source, sourceAt } from "./sources";
import "./import.css";

const MOST_COPIES = 20;
const COUNTS = Array.from({ length: MOST_COPIES }, (_, rank) => rank + 1);
const BY_LINK = "link";

/** How many copies of each, by its rank in the roster. */
type Counts = Record<string, number>;

export const openCopying = (game: Game) => void openDialog(<Copying game={game} />);

/** What `load` gives for the latest `key`, and nothing while that is on its way. */
function useLoaded<Value>(key: string, load: () => Promise<Value> | undefined) {
  const [answer, setAnswer] = useState<{ key?: string; value?: Value; problem?: Problem }>({});
  useEffect(() => {
    let isLatest = true;
    load()?.then(
      (value) => isLatest && setAnswer({ key, value }),
      (problem) => isLatest && setAnswer({ key, problem }),
    );
    return () => void (isLatest = false);
  }, [key]);
  return answer.key === key ? answer : {};
}

/** Players and offers belong to the campaign that they came from. */
function copiesOf(roster: Json[], counts: Counts, hidden: boolean, offstage: boolean) {
  const copies: Json[] = [];
  for (const [rank, count] of Object.entries(counts)) {
    const { name, system, sheet, extras, saved_rolls, alias: itsAlias } = roster[Number(rank)];
    const alias = (hidden && itsAlias) || undefined;
    const cast: Json[] = [...Object.values(live.characters.peek()), ...copies];
    const isAlone = count === 1 && !cast.some((other) => fold(other.name) === fold(name));
    const named = isAlone ? [{ name, alias }] : namesOfCopies(name, { alias, offstage }, count, cast);
    copies.push(...named.map((names) => ({ ...names, system, hidden, offstage, extras, saved_rolls, sheet })));
  }
  return copies;
}

function Copying({ game }: { game: Game }) {
  const held = useLoaded("held", heldSources).value;
  const [picked, link] = [useSignal<string | undefined>(undefined), useSignal<string | undefined>(undefined)];
  const from = picked.value ?? (held && (held[0]?.campaign ?? BY_LINK));
  const where = `${from} ${from === BY_LINK ? (link.value ?? "") : ""}`;
  const find = (): Promise<Source> | Source | undefined =>
    from === BY_LINK && link.value ? sourceAt(link.value) : held?.find(({ campaign }) => campaign === from);
  const source = useLoaded(where, async () => {
    const found = await find();
    return found && charactersOf(found, game);
  });
  const roster = source.value;

  const [ticked, setTicked] = useState<{ roster?: Json[]; counts: Counts }>({ counts: {} });
  const counts = ticked.roster === roster ? ticked.counts : {};
  const [hidden, chosenOffstage] = [useSignal(true), useSignal<boolean | undefined>(undefined)];
  const offstage = chosenOffstage.value ?? Object.keys(counts).some((rank) => roster?.[Number(rank)].offstage);

  // The names and the key stay as they were previewed, so that a second try after a lost answer makes no more copies.
  const { characters, key } = useMemo(
    () => ({ characters: copiesOf(roster ?? [], counts, hidden.value, offstage), key: randomId() }),
    [roster, JSON.stringify(counts), hidden.value, offstage],
  );
  const upload = (query: Json) =>
    ask("characters/import", {
      body: new Blob([JSON.stringify({ characters })]),
      key,
      query: { system: game.key, ...query },
    });
  const preview = useLoaded(key, () => (characters.length ? upload({ preview: true }) : undefined));

  async function store() {
    if (!characters.length)
      throw new Problem({ detail: t("Cochez d’abord un personnage.", "Tick a character first.") });
    const count = (await upload({})).characters.length;
    toast(count > 1 ? t(`${count} personnages copiés.`, `${count} characters copied.`) : t("Copié.", "Copied."));
  }

  const problem = source.problem ?? preview.problem;
  const options = [
    ...(held ?? []).map(({ campaign, title }) => ({ value: campaign, label: title })),
    { value: BY_LINK, label: t("Une autre, par son lien…", "Another, by its link…") },
  ];
  return (
    <FormDialog
      title={t("Copier d’une autre campagne", "Copy from another campaign")}
      buttons={[{ label: `${t("Copier", "Copy")}${characters.length ? ` (${characters.length})` : ""}`, run: store }]}
    >
      {Boolean(held?.length) && (
        <SelectField
          label={t("Campagne", "Campaign")}
          options={options}
          value={from}
          onChange={(value) => (picked.value = value)}
        />
      )}
      {from === BY_LINK && (
        <TextField
          label={t("Votre lien de MJ dans cette campagne", "Your GM’s link to that campaign")}
          {...bind(link)}
        />
      )}
      {roster?.length === 0 && (
        <p class="muted">
          {t("Cette campagne n’a aucun personnage de ce jeu.", "That campaign has no character of this game.")}
        </p>
      )}
      {roster && roster.length > 0 && (
        <>
          <div class="fields">
            <FlagField label={labelOf("hidden")} {...bind(hidden)} />
            <FlagField label={labelOf("offstage")} value={offstage} onChange={(is) => (chosenOffstage.value = is)} />
          </div>
          {/* Enter in the search box must not copy what is ticked so far. */}
          <div class="rows" onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}>
            <Picking key={where} roster={roster} counts={counts} onChange={(counts) => setTicked({ roster, counts })} />
          </div>
        </>
      )}
      <div class="rows" aria-live="polite">
        {problem && <p class="error">{typeset(problem.message)}</p>}
        {preview.value && <RosterPreview game={game} reply={preview.value} />}
      </div>
    </FormDialog>
  );
}

function Picking({ roster, counts, onChange }: { roster: Json[]; counts: Counts; onChange: (counts: Counts) => void }) {
  const nameAt = (rank: string) => readable(roster[Number(rank)].name);
  const set = (rank: string, count: number) =>
    onChange(Object.fromEntries(Object.entries({ ...counts, [rank]: count }).filter(([, each]) => each)));
  return (
    <Shortlist label={t("Chercher un personnage", "Find a character")} ids={Object.keys(roster)} textOf={nameAt}>
      {(some) => (
        <ul class="list picking">
          {some.map((rank) => (
            <li key={rank}>
              <label class="flag">
                <input
                  type="checkbox"
                  checked={rank in counts}
                  onInput={(event) => set(rank, Number(event.currentTarget.checked))}
                />
                {nameAt(rank)}
              </label>
              {rank in counts && (
                <select
                  aria-label={t(`Combien : ${nameAt(rank)}`, `How many: ${nameAt(rank)}`)}
                  value={counts[rank]}
                  onInput={(event) => set(rank, Number(event.currentTarget.value))}
                >
                  {COUNTS.map((count) => (
                    <option value={count}>{`× ${count}`}</option>
                  ))}
                </select>
              )}
            </li>
          ))}
        </ul>
      )}
    </Shortlist>
  );
}
