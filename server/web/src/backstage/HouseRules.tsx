// The numbers of a game that a table may change, each beside the book's value.

import "../css/house-rules.css";
import type { Signal } from "@preact/signals";
import { Fieldset, NumberField, signalInput } from "../forms/inputs";
import { Button, classes } from "../kit/controls";
import { useUniqueId } from "../kit/ids";
import { say, t } from "../kit/language";
import { labelOf } from "../model/catalogue";
import type { Game } from "../protocol/games";
import { type Draft, withOptions } from "./draft";
import { bookValue, departures, houseRulesOf } from "./options";

/** Folded away, under a title that counts the changed ones. */
export function HouseRules({ draft, games }: { draft: Signal<Draft>; games: Game[] }) {
  const played = games.filter((game) => houseRulesOf(game).length);
  const changed = played.flatMap((game) =>
    departures(game, draft.value.games[game.key]).map((name) => ({ game, name })),
  );
  const { length } = changed;

  function resetAll({ currentTarget }: { currentTarget: HTMLElement }) {
    for (const { game, name } of changed)
      draft.value = withOptions(draft.value, game, { [name]: bookValue(game, name) });
    signalInput(currentTarget);
    currentTarget.closest("details")?.querySelector("summary")?.focus();
  }

  if (!played.length) return null;
  return (
    <details>
      <summary>
        {t("Règles maison", "House rules")}
        {length > 0 && t(` (${length} modifiée${length > 1 ? "s" : ""})`, ` (${length} changed)`)}
      </summary>
      <p class="muted">
        {t(
          "Un changement vaut pour la suite de la partie : les jets déjà faits gardent leur résultat.",
          "A change applies from then on: the rolls already made keep their outcome.",
        )}
      </p>
      {/* Hiding it would move the steppers from under the finger at the first tap. */}
      <Button look="quiet house-reset" disabled={!length} onClick={resetAll}>
        {t("Tout rétablir comme dans le livre", "Reset all to the book")}
      </Button>
      {played.map((game) => (
        <Fieldset key={game.key} label={say(game.title)}>
          <div class="house-rules">
            {houseRulesOf(game).map((name) => (
              <HouseRule key={name} draft={draft} game={game} name={name} />
            ))}
          </div>
        </Fieldset>
      ))}
    </details>
  );
}

function HouseRule({ draft, game, name }: { draft: Signal<Draft>; game: Game; name: string }) {
  const { minimum, maximum, default: book } = game.options.properties[name];
  const [id, label, value] = [useUniqueId(), labelOf(name, game), draft.value.games[game.key][name]];
  const isChanged = (value ?? book) !== book;
  const set = (value: unknown) => void (draft.value = withOptions(draft.value, game, { [name]: value }));

  function reset({ currentTarget }: { currentTarget: HTMLElement }) {
    set(book);
    signalInput(currentTarget);
    currentTarget.closest(".field")?.querySelector("input")?.focus();
  }

  return (
    <NumberField
      {...{ label, value, minimum, maximum }}
      onChange={set}
      path={`options.${game.key}.${name}`}
      look={classes(isChanged && "departs")}
      placeholder={String(book)}
      describedBy={id}
    >
      <div class="book">
        <span id={id}>{t(`Livre : ${book}`, `Book: ${book}`)}</span>
        {isChanged && (
          <span class="changed">
            <b>{t("Modifié", "Changed")}</b>
            <Button look="quiet" aria-label={t(`Rétablir : ${label}`, `Reset: ${label}`)} onClick={reset}>
              {t("Rétablir", "Reset")}
            </Button>
          </span>
        )}
      </div>
    </NumberField>
  );
}
