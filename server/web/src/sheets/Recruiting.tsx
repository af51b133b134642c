// Getting a character: a ready one in one tap, a new one, or a file.

import { openCopying, openCreation, openImport } from "../characters/open";
import { Button, Panel } from "../kit/controls";
import { Dialog, openDialog, useClose } from "../kit/dialog";
import { say, t, typeset } from "../kit/language";
import { toast } from "../kit/notices";
import { steadyList } from "../kit/signals";
import { send } from "../link/outbox";
import { lacksRules, pregensOf, rulesOf } from "../model/definition";
import { complain } from "../model/refusals";
import { cast, games, isStaff, mayEditSheets, nameOf, shown } from "../model/table";
import type { Game } from "../protocol/games";
import { ReadyCharacters, RulesAwaited } from "../rules/open";
import { Cards } from "./Card";
import { useLayout } from "./layouts";
import { Seal } from "./Seal";

type Pregen = Game["pregens"][number];

const offered = steadyList(() => cast().filter((id) => shown.characters.value[id].offered));

export const openRecruiting = () =>
  openDialog(
    <Dialog title={t("Nouveau personnage", "New character")}>
      <AllOffers />
    </Dialog>,
  );

/** For a player with no character yet. */
export function Recruiting() {
  const hasReady = offered.value.length > 0 || games().some((game) => pregensOf(game).length);
  const advice = mayEditSheets()
    ? hasReady &&
      t(
        "Prenez un personnage tout prêt, ou créez le vôtre. Tout se modifie ensuite.",
        "Take a ready character, or make your own. You can change it all later.",
      )
    : t("À cette table, c’est le MJ qui fournit les personnages.", "At this table the GM provides the characters.");
  return (
    <Panel title={t("Qui jouez-vous ?", "Who do you play?")}>
      {advice && <p>{advice}</p>}
      <Cards ids={offered.value} />
      {mayEditSheets() && <AllOffers />}
    </Panel>
  );
}

const AllOffers = () => games().map((game) => <Offers key={game.key} game={game} />);

function Offers({ game }: { game: Game }) {
  const [subtitles, leave] = [useLayout(`ready:${game.key}`)?.subtitles, useClose()];
  if (lacksRules(game))
    return (
      <div class="group">
        <RulesAwaited game={game} leave={leave} />
      </div>
    );
  const taken = new Set(isStaff() ? [] : cast().map(nameOf));
  const ready = pregensOf(game).filter(({ name }) => !taken.has(name));
  const choose = (pregen: Pregen) => (leave(), isStaff() ? openCreation(game, pregen) : take(game, pregen));
  return (
    <div class="group">
      <h3>{rulesOf(game)?.title ?? say(game.title)}</h3>
      {game.defined_by && <ReadyCharacters game={game} take={choose} />}
      {ready.length > 0 && (
        <div class="games">
          {ready.map((pregen) => (
            <button type="button" class="pregen" key={pregen.name} onClick={() => choose(pregen)}>
              <Seal name={pregen.name} />
              <span>
                <b>{pregen.name}</b> <small>{typeset(subtitles?.[pregen.name] ?? "")}</small>
              </span>
            </button>
          ))}
        </div>
      )}
      <div class="inline">
        <Button look={!ready.length && "primary"} onClick={() => (leave(), openCreation(game))}>
          {t("Créer un personnage", "Create a character")}
        </Button>
        <Button look="quiet" onClick={() => (leave(), openImport(game))}>
          {t("Importer un fichier", "Import a file")}
        </Button>
        {isStaff() && (
          <Button look="quiet" onClick={() => (leave(), openCopying(game))}>
            {t("Copier d’une autre campagne", "Copy from another campaign")}
          </Button>
        )}
      </div>
    </div>
  );
}

function take(game: Game, pregen: Pregen) {
  return send({ type: "character.create", args: { ...pregen, system: game.key } }).then(({ command }) => {
    const [wanted, given] = [pregen.name, command.args.name];
    if (given !== wanted)
      toast(
        t(
          `Quelqu’un vient de prendre ${wanted}. Vous jouez ${given}, que vous pouvez renommer et modifier.`,
          `Someone has just taken ${wanted}. You play ${given}, whom you can rename and edit.`,
        ),
      );
  }, complain);
}
