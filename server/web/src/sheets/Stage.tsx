// What the whole table shares: the scene, its fights and duels, and each game's panels.

import { Clocks } from "../aids/Clocks";
import { openSessionEnd } from "../archives/open";
import { DuelPanels } from "../duels/Panels";
import { Board } from "../fight/Board";
import { Button } from "../kit/controls";
import { say, t } from "../kit/language";
import { keyed } from "../kit/signals";
import { commandOf } from "../model/catalogue";
import { definableGames } from "../model/definition";
import { currentCharacter } from "../model/navigation";
import { characterOf, games, isStaff, mayRule, myCharacters, owns, shown } from "../model/table";
import type { Part } from "../protocol/layouts";
import { RulesLinks } from "../rules/open";
import { mayRun, usable } from "./actions";
import { CommandButton } from "./CommandButton";
import { useLayout } from "./layouts";
import { keyedParts, Parts } from "./Parts";

/** Above a sheet it is not whole: a fight shows only its head. */
export const Stage = ({ isWhole }: { isWhole?: boolean }) => (
  <div class="stage">
    <h2 class="unseen">{t("En jeu", "In play")}</h2>
    <Scene />
    {shown.extras.value && <TableClocks game={games()[0].key} />}
    <Board isWhole={isWhole} />
    <DuelPanels />
    {games().map(({ key }) => (
      <Panels key={key} game={key} />
    ))}
    {definableGames().map((game) => (
      <RulesLinks key={game.key} game={game} />
    ))}
  </div>
);

function Scene() {
  const [session, title] = [shown.session.value, shown.scene.value?.title];
  if (!session && !title && !mayRule()) return null;
  return (
    <div class="scene">
      <div>
        {session && <p class="kicker">{session.title}</p>}
        {title && <h2>{title}</h2>}
      </div>
      {mayRule() && (
        <div class="inline pacing">
          {session ? (
            <Button look="quiet" onClick={() => openSessionEnd()}>
              {say(commandOf("session.end").caption)}
            </Button>
          ) : (
            <CommandButton type="session.start" look="quiet" />
          )}
          <CommandButton type="scene.start" look="quiet" />
        </div>
      )}
    </div>
  );
}

/** The viewer's character in that game: the one whose sheet is open, if they have several. */
const actorIn = keyed((game) =>
  isStaff()
    ? undefined
    : [currentCharacter.value ?? "", ...myCharacters()].find((id) => owns(id) && characterOf(id)?.system === game),
);

/** A run of buttons and words needs no frame. */
const isBare = (part: Part) => part.kind === "group" && part.layout === "inline" && !part.title;

function useTableLayout(game: string) {
  const actor = actorIn(game);
  return useLayout(actor ? `table:${game}:${actor}` : `table:${game}`);
}

/** In a replay, any game's layout says which of them moved. */
const TableClocks = ({ game }: { game: string }) => <Clocks were={useTableLayout(game)?.extras_were} />;

function Panels({ game }: { game: string }) {
  const layout = useTableLayout(game);
  const parts = keyedParts(usable(layout?.parts ?? [], mayRun));
  const bare = parts.map(([, part]) => part).filter(isBare);
  return (
    <>
      {parts.map(
        ([key, part]) =>
          !isBare(part) && (
            <div class="panel" key={key}>
              <Parts parts={[part]} />
            </div>
          ),
      )}
      {bare.length > 0 && (
        <div class="inline run-on">
          <Parts parts={bare} />
        </div>
      )}
    </>
  );
}
