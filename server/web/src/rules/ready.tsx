// The ready characters and monsters that suit the rules in force.

import { useState } from "preact/hooks";
import { openCreation } from "../characters/open";
import { FlagField } from "../forms/inputs";
import { IconButton } from "../kit/controls";
import { t } from "../kit/language";
import { toast } from "../kit/notices";
import { send } from "../link/outbox";
import { rulesOf } from "../model/definition";
import { complain } from "../model/refusals";
import { cast, isStaff, nameOf } from "../model/table";
import type { ReadyCharacter } from "../protocol/definitions";
import type { Game } from "../protocol/games";
import { Seal } from "../sheets/Seal";
import { freeName } from "./draft";
import { kindOf } from "./sheet/values";
import { useReadyCharacters } from "./starters";
import "./ready.css";

/** A player is offered the heroes that nobody has, and `take`s one. Staff add any, as often as they tap. */
export function ReadyCharacters({ game, take }: { game: Game; take?: (character: ReadyCharacter) => void }) {
  const rules = rulesOf(game)!;
  const [all, inPlay] = [useReadyCharacters(game, rules), cast().map(nameOf)];
  const [hidden, setHidden] = useState(true);
  const kinds = rules.kinds ?? [undefined];
  const ofKind = (kind: unknown) => all.filter(({ sheet }) => kindOf(rules, sheet) === kind);

  if (!isStaff())
    return (
      <div class="games ready">
        {ofKind(kinds[0])
          .filter(({ name }) => !inPlay.includes(name))
          .map((hero) => (
            <Card key={hero.name} character={hero} onClick={() => take?.(hero)} />
          ))}
      </div>
    );

  const isFoe = ({ sheet }: ReadyCharacter) => kindOf(rules, sheet) !== kinds[0] && !kindOf(rules, sheet)?.shared;

  function seatOf(character: ReadyCharacter) {
    if (isFoe(character)) return hidden ? { hidden } : {};
    return kindOf(rules, character.sheet)?.shared ? {} : { offered: true };
  }

  function add(character: ReadyCharacter) {
    const args = { ...character, name: freeName(character.name, inPlay), system: game.key, ...seatOf(character) };
    send({ type: "character.create", args }).then(
      ({ command }) => toast(t(`En jeu : ${command.args.name}.`, `In play: ${command.args.name}.`)),
      complain,
    );
  }

  return (
    <>
      {kinds
        .filter((kind) => ofKind(kind).length)
        .map((kind) => (
          <div class="rows" key={kind?.name}>
            {kind && <p class="kicker">{kind.name}</p>}
            <div class="games ready">
              {ofKind(kind).map((character) => (
                <div key={character.name}>
                  <Card
                    character={character}
                    count={inPlay.filter((name) => name.replace(/ \d+$/, "") === character.name).length}
                    onClick={() => add(character)}
                  />
                  <IconButton
                    icon="quill"
                    label={t(`Modifier avant d’ajouter : ${character.name}`, `Change before adding: ${character.name}`)}
                    onClick={() => openCreation(game, { ...character, seat: seatOf(character) })}
                  />
                </div>
              ))}
            </div>
          </div>
        ))}
      {all.some(isFoe) && (
        <FlagField
          label={t("Cacher aux joueurs la fiche des adversaires", "Hide adversaries’ sheets from the players")}
          value={hidden}
          onChange={setHidden}
        />
      )}
    </>
  );
}

function Card({
  character: { name, sheet },
  count,
  onClick,
}: {
  character: ReadyCharacter;
  count?: number;
  onClick: () => void;
}) {
  const about = Object.values<string>(sheet.texts ?? {})[0];
  return (
    <button type="button" class="pregen" onClick={onClick}>
      <Seal name={name} />
      <span>
        <b>{name}</b> <small>{count ? t(`${count} en jeu`, `${count} in play`) : about}</small>
      </span>
    </button>
  );
}
