// The table at a glance: who is there, and every character's card.

import { openClock, openTables } from "../aids/open";
import { openInvites } from "../backstage/open";
import { openPalette, openWhisper } from "../commands/open";
import { DuelList } from "../duels/Panels";
import { openTurnRoll } from "../fight/open";
import { Button } from "../kit/controls";
import { alphabetical, say, t } from "../kit/language";
import { cast, games, mayAct, mayAdminister, mayEditSheets, mayRule, nameOf, shown, table } from "../model/table";
import { Cards } from "./Card";
import { CommandButton } from "./CommandButton";
import { openRecruiting } from "./open";
import { Presence } from "./Presence";

const MANY = 12;

export const Cast = () => (
  <>
    <DuelList />
    <Company />
    <Tools />
    <Cards ids={cast()} />
    {!cast().length && (
      <p class="empty">
        {t(
          "Les chaises sont encore vides. Les personnages apparaîtront ici.",
          "The chairs are still empty. Characters will appear here.",
        )}
      </p>
    )}
    <p class="muted credit">
      {games()
        .map((game) => say(game.credit))
        .join(" ")}
    </p>
  </>
);

function Company() {
  const members = shown.members.value;
  const all = Object.keys(members);
  const present = all.length > MANY ? table.online.value.filter((member) => member in members) : all;
  const named = present.slice(0, MANY).sort((a, b) => alphabetical(nameOf(a), nameOf(b)));
  const others = present.length - named.length;
  return (
    <div class="scene">
      <h2>{t("Autour de la table", "Around the table")}</h2>
      <p class="inline">
        {named.map((member) => (
          <Presence key={member} member={member} />
        ))}
        {others > 0 && <small>{t(`+ ${others} en ligne`, `+ ${others} online`)}</small>}
      </p>
    </div>
  );
}

function Tools() {
  const isAlone = Object.keys(shown.members.value).length < 2;
  const groupRolls = games().flatMap((game) => Object.keys(game.commands).filter((type) => game.commands[type].group));
  const whisper = t("Chuchoter", "Whisper");
  return (
    <div class="inline">
      {mayAdminister() && (
        <Button look={isAlone && "primary"} icon="invite" onClick={() => openInvites()}>
          {t("Inviter", "Invite")}
        </Button>
      )}
      {mayEditSheets() && (
        <Button icon="plus" onClick={() => openRecruiting()}>
          {t("Personnage", "Character")}
        </Button>
      )}
      {mayRule() && cast().length > 1 && groupRolls.map((type) => <CommandButton key={type} type={type} />)}
      {mayRule() && !shown.turns.value && (
        <Button onClick={() => openTurnRoll()}>{t("Ordre du tour", "Turn order")}</Button>
      )}
      {mayRule() && (
        <Button icon="plus" onClick={() => openClock()}>
          {t("Horloge ou bourse", "Clock or purse")}
        </Button>
      )}
      {(mayRule() || (mayAct() && shown.tables.value)) && (
        <Button onClick={() => openTables()}>{t("Tables aléatoires", "Random tables")}</Button>
      )}
      {mayAct() && (
        <>
          <Button onClick={() => openWhisper()}>{whisper}</Button>
          <Button onClick={() => openPalette()}>{t("Toutes les actions", "All actions")}</Button>
        </>
      )}
    </div>
  );
}
