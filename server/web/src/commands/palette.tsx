// Every command that the viewer may send, for those that no sheet or panel shows.

import { openRulesEditor } from "../rules/open";
import { Button } from "../kit/controls";
import { Dialog, openDialog, useClose } from "../kit/dialog";
import { alphabetical, say, t } from "../kit/language";
import { commandOf, gameOfCommand } from "../model/catalogue";
import { characterOf, games } from "../model/table";
import type { Command, Game } from "../protocol/games";
import { openCommand } from "./CommandDialog";
import { openFreeRollFor } from "./free-roll";
import { maySend } from "./rights";

const COMMON = ["roll", "note"];

/** With a character, the forms that take one start from it. */
function open(type: string, character?: string) {
  const game = gameOfCommand(type);
  if (game?.defined_by === type) return openRulesEditor(game);
  if (type === "roll") return openFreeRollFor(character);
  const isTheirs = "character" in commandOf(type).args.properties && game?.key === characterOf(character ?? "")?.system;
  openCommand({ type, args: isTheirs ? { character } : {} });
}

function Section({ title, types, character }: { title: string; types: string[]; character?: string }) {
  const close = useClose();
  const offered = types.filter(maySend).map((type) => ({ type, label: say(commandOf(type).caption) }));
  offered.sort((a, b) => alphabetical(a.label, b.label));
  return offered.length ? (
    <div class="group">
      <h3>{title}</h3>
      <div class="menu">
        {offered.map(({ type, label }) => (
          <Button onClick={() => (close(), open(type, character))}>{label}</Button>
        ))}
      </div>
    </div>
  ) : null;
}

const typesOf = ({ commands }: Game, test: (command: Command) => boolean) =>
  Object.keys(commands).filter((type) => test(commands[type]));

const Palette = ({ character }: { character?: string }) => (
  <Dialog title={t("Toutes les actions", "All actions")}>
    {games().map((game) => (
      <>
        <Section
          title={say(game.title)}
          character={character}
          types={typesOf(game, ({ role, group }) => role === "player" && !group)}
        />
        <Section title={t("Jets de groupe", "Group rolls")} types={typesOf(game, ({ group }) => group)} />
        <Section
          title={t("Réservé au MJ", "For the GM")}
          character={character}
          types={typesOf(game, ({ role, group }) => role === "gm" && !group)}
        />
      </>
    ))}
    <Section title={t("À toute table", "At any table")} character={character} types={COMMON} />
  </Dialog>
);

export const openPalette = (character?: string) => openDialog(<Palette character={character} />);
