// For everyone to read: the house rules beside the book's values, the rulings, and the table's own options.

import "../css/backstage.css";
import { Button, type Children, classes } from "../kit/controls";
import { Dialog, openDialog } from "../kit/dialog";
import type { Json } from "../kit/json";
import { capitalised, say, t } from "../kit/language";
import { catalogue, labelOf, word } from "../model/catalogue";
import { rulesOf } from "../model/definition";
import { games, shown } from "../model/table";
import type { Game } from "../protocol/games";
import { openRules } from "../rules/open";
import { bookValue, departures, houseRulesOf, rulingsOf } from "./options";

export const openRulesInForce = () => openDialog(<RulesInForce />);

function RulesInForce() {
  const { options } = shown.campaign.value;
  const inForce = Object.keys(catalogue.value.core.options.properties).filter(
    (name) => options[name] && name !== "language",
  );
  return (
    <Dialog title={t("Règles en vigueur", "Rules in force")} look="in-force">
      {games().map((game) => (
        <OfGame key={game.key} game={game} held={options[game.key] ?? {}} />
      ))}
      {inForce.length > 0 && (
        <section class="group">
          <h3>{t("À cette table", "At this table")}</h3>
          <dl>
            {inForce.map((name) => (
              <Rule key={name} name={name} value={options[name]} />
            ))}
          </dl>
        </section>
      )}
    </Dialog>
  );
}

function OfGame({ game, held }: { game: Game; held: Json }) {
  const [changed, rulings] = [departures(game, held), rulingsOf(game)];
  const unchanged = houseRulesOf(game).filter((name) => !changed.includes(name));
  const rule = (name: string, aside?: string) => (
    <Rule key={name} game={game} name={name} value={held[name] ?? bookValue(game, name)}>
      {aside}
    </Rule>
  );
  const beside = (name: string) => t(`Livre : ${bookValue(game, name)}`, `Book: ${bookValue(game, name)}`);
  return (
    <section class="group">
      <h3>{say(game.title)}</h3>
      {game.defined_by && (
        <div class="inline">
          <p>{t("Le MJ écrit lui-même les règles de ce jeu.", "The GM writes this game’s rules.")}</p>
          {rulesOf(game) && (
            <Button icon="log" onClick={() => openRules(game)}>
              {t("Lire les règles", "Read the rules")}
            </Button>
          )}
        </div>
      )}
      {houseRulesOf(game).length > 0 && <h4 class="kicker">{t("Règles maison", "House rules")}</h4>}
      {changed.length > 0 && <dl>{changed.map((name) => rule(name, beside(name)))}</dl>}
      {!changed.length && unchanged.length > 0 && (
        <p>{t("Aucune : tous les nombres sont ceux du livre.", "None: every number is the book’s.")}</p>
      )}
      {rulings.length > 0 && (
        <>
          <h4 class="kicker">{t("Points de règle", "Rulings")}</h4>
          <dl>{rulings.map((name) => rule(name))}</dl>
        </>
      )}
      {unchanged.length > 0 && (
        <details>
          <summary>{t(`Comme dans le livre (${unchanged.length})`, `As in the book (${unchanged.length})`)}</summary>
          <dl>{unchanged.map((name) => rule(name))}</dl>
        </details>
      )}
    </section>
  );
}

function spelled(value: unknown, game?: Game) {
  if (typeof value === "boolean") return value ? t("Oui", "Yes") : t("Non", "No");
  return typeof value === "number" ? String(value).replace("-", "−") : capitalised(word(String(value), game));
}

/** Its children are the book's value, where the table departs from it. */
const Rule = ({ game, name, value, children }: { game?: Game; name: string; value: unknown } & Children) => (
  <div class={classes("rule", children && "departs", typeof value === "string" && "wordy")}>
    <dt>{labelOf(name, game)}</dt>
    <dd>
      <b>{spelled(value, game)}</b> {children && <small>{children}</small>}
    </dd>
  </div>
);
