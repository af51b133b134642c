// The way to the rules of a game that its GM defines: to write them, or to read them.

import { Button, Panel } from "../kit/controls";
import { t } from "../kit/language";
import { later, lazy } from "../kit/later";
import { rulesOf } from "../model/definition";
import { mayAdminister } from "../model/table";
import type { Game } from "../protocol/games";
import { keptDraft } from "./shelf";

export const openRulesEditor = later(() => import("./dialog"), "openRulesEditor");
export const openRules = later(() => import("./reading"), "openRules");
export const ReadyCharacters = lazy(() => import("./ready"), "ReadyCharacters");

/** `leave` closes the dialog that it stands in. */
type Props = { game: Game; leave?: () => void };

export function editingLabel(game: Game) {
  if (keptDraft()) return t("Reprendre le brouillon des règles", "Resume the draft of the rules");
  return rulesOf(game) ? t("Modifier les règles", "Edit the rules") : t("Définir les règles", "Define the rules");
}

function EditRulesButton({ game, look, leave }: Props & { look?: string }) {
  if (!mayAdminister()) return null;
  return (
    <Button icon="quill" look={look} onClick={() => (leave?.(), openRulesEditor(game))}>
      {editingLabel(game)}
    </Button>
  );
}

export const RulesAwaited = ({ game, leave }: Props) => (
  <>
    <p>
      {mayAdminister()
        ? t(
            "Ce jeu n’a pas encore de règles. Partez d’un jeu tout prêt : quelques minutes suffisent.",
            "This game has no rules yet. Begin with a ready game: it takes a few minutes.",
          )
        : t(
            "Le MJ prépare les règles du jeu. Les personnages viendront ensuite.",
            "The GM is preparing the game’s rules. Characters come next.",
          )}
    </p>
    <div class="inline">
      <EditRulesButton game={game} look="primary" leave={leave} />
    </div>
  </>
);

export function RulesLinks({ game }: { game: Game }) {
  const rules = rulesOf(game);
  if (!rules)
    return (
      <Panel title={t("D’abord, les règles", "First, the rules")}>
        <RulesAwaited game={game} />
      </Panel>
    );
  return (
    <div class="inline">
      <Button icon="log" look="quiet" onClick={() => openRules(game)}>
        {t(`Règles : ${rules.title}`, `Rules: ${rules.title}`)}
      </Button>
      <EditRulesButton game={game} look="quiet" />
    </div>
  );
}
