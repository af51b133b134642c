// A campaign's name, games and rulings: the same fields when it is founded and when it is changed.

import type { Signal } from "@preact/signals";
import { Fieldset, TextField } from "../forms/inputs";
import { SchemaFields } from "../forms/SchemaFields";
import { say, t } from "../kit/language";
import { catalogue } from "../model/catalogue";
import type { Draft } from "./draft";
import { HouseRules } from "./HouseRules";
import { isHouseRule, rulingsOf } from "./options";

type Props = { draft: Signal<Draft> };

const OF_A_FORUM = ["permalinks", "approved_sheets", "marked_conflicts"];
const OF_DUELS = "turn_hours";

const change = (draft: Signal<Draft>, changes: Partial<Draft>) => void (draft.value = { ...draft.value, ...changes });

export const NameField = ({ draft }: Props) => (
  <TextField
    label={t("Nom de la campagne", "Campaign name")}
    path="name"
    required
    value={draft.value.name}
    onChange={(name) => change(draft, { name })}
  />
);

type CardProps = {
  title: string;
  about: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (is: boolean) => void;
};

const Card = ({ title, about, onChange, ...box }: CardProps) => (
  <label class="game">
    <input type="checkbox" {...box} onInput={(event) => onChange(event.currentTarget.checked)} />
    <span>
      <b>{title}</b> <small>{about}</small>
    </span>
  </label>
);

/** Those already `played` cannot be taken away. */
export function GamesField({ draft, played = [] }: Props & { played?: string[] }) {
  const { systems } = draft.value;
  return (
    <Fieldset label={t("À quoi joue-t-on ?", "What are you playing?")} path="systems">
      <div class="games">
        {catalogue.value.systems.map(({ key, title, credit }) => (
          <Card
            key={key}
            title={say(title)}
            about={say(credit)}
            checked={systems.includes(key) || played.includes(key)}
            disabled={played.includes(key)}
            onChange={(is) => change(draft, { systems: is ? [...systems, key] : systems.filter((one) => one !== key) })}
          />
        ))}
      </div>
    </Fieldset>
  );
}

/** It ticks several options, which can still be changed one by one. */
export function ForumField({ draft }: Props) {
  const { common } = draft.value;
  return (
    <Card
      title={t("Un forum", "A forum")}
      about={t(
        "Pour jouer par messages, entre inconnus. Jets, duels et classement ont leur page publique, et le staff valide les fiches. Le journal signale les modifications en plein duel et le staff qui s’arbitre lui-même.",
        "For play by post among strangers. Rolls, duels and standings get public pages, and staff approve sheets. The log marks edits in mid-duel and staff who rule on their own play.",
      )}
      checked={OF_A_FORUM.every((name) => common[name])}
      onChange={(is) =>
        change(draft, { common: { ...common, ...Object.fromEntries(OF_A_FORUM.map((name) => [name, is])) } })
      }
    />
  );
}

export function OptionFields({ draft, open }: Props & { open?: boolean }) {
  const { systems, common, games } = draft.value;
  const chosen = catalogue.value.systems.filter(({ key }) => systems.includes(key));
  return (
    <div class="group">
      <details open={open}>
        <summary>{t("Options et points de règle", "Options and rulings")}</summary>
        <SchemaFields
          schema={catalogue.value.core.options}
          only={(name) => name !== OF_DUELS || chosen.some((game) => game.has_duels)}
          path="options"
          value={common}
          onChange={(common) => change(draft, { common })}
        />
        {chosen
          .filter((game) => rulingsOf(game).length)
          .map((game) => (
            <Fieldset key={game.key} label={say(game.title)} path={`options.${game.key}`}>
              <SchemaFields
                schema={game.options}
                game={game}
                only={(name) => !isHouseRule(game, name)}
                path={`options.${game.key}`}
                value={games[game.key]}
                onChange={(held) => change(draft, { games: { ...games, [game.key]: held } })}
              />
            </Fieldset>
          ))}
      </details>
      <HouseRules draft={draft} games={chosen} />
    </div>
  );
}
