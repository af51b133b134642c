// The session and the scene, and the rules under which the table plays.

import { useSignal } from "@preact/signals";
import { openSessionEnd } from "../archives/open";
import { openSharedEditor } from "../characters/open";
import { openCommand } from "../commands/open";
import { FormDialog } from "../forms/form";
import { Button, type Children, Panel } from "../kit/controls";
import { openDialog } from "../kit/dialog";
import { say, t } from "../kit/language";
import { send } from "../link/outbox";
import { commandOf } from "../model/catalogue";
import { definableGames } from "../model/definition";
import { games, live, mayAdminister, mayRule, shown } from "../model/table";
import { editingLabel, openRulesEditor } from "../rules/open";
import { ForumField, GamesField, NameField, OptionFields } from "./CampaignFields";
import { argsOf, draftOf } from "./draft";
import { openRulesInForce } from "./open";
import { Setting, Settings } from "./Settings";

export const Running = () => (
  <Panel title={mayRule() ? t("Mener la partie", "Running the game") : t("La partie", "The game")}>
    {mayRule() && <Progress />}
    <Settings>
      <Setting
        label={t("Règles en vigueur", "Rules in force")}
        hint={t("Les règles maison et les points de règle de cette table.", "This table’s house rules and rulings.")}
        onClick={openRulesInForce}
      />
      {mayAdminister() && (
        <Setting
          label={t("Options et points de règle", "Options and rulings")}
          hint={t(
            "Les modifier, renommer la campagne, ajouter un jeu.",
            "Change them, rename the campaign, add a game.",
          )}
          onClick={() => openDialog(<Configuration />)}
        />
      )}
      {mayAdminister() &&
        definableGames().map((game) => (
          <Setting
            key={game.key}
            label={editingLabel(game)}
            hint={t("Les valeurs, les jauges et les jets de votre jeu.", "Your own game’s stats, gauges and rolls.")}
            onClick={() => openRulesEditor(game)}
          />
        ))}
      {mayRule() &&
        games()
          .filter((game) => game.shared.properties && !game.defined_by)
          .map((game) => (
            <Setting
              key={game.key}
              label={t(`État de la partie : ${say(game.title)}`, `Game state: ${say(game.title)}`)}
              hint={t("Corriger ce que toute la table partage.", "Correct what the whole table shares.")}
              onClick={() => openSharedEditor(game)}
            />
          ))}
    </Settings>
  </Panel>
);

const Command = ({ type, look, open }: { type: string; look?: string; open?: () => unknown }) => (
  <Button look={look} onClick={() => (open ? open() : openCommand({ type, args: {} }))}>
    {say(commandOf(type).caption)}
  </Button>
);

const Current = ({ kind, title, children }: { kind: string; title?: string } & Children) => (
  <div class="current">
    <p>
      <span class="kicker">{kind}</span>
      {title ? <b>{title}</b> : <span class="muted">{t("Aucune en cours", "None under way")}</span>}
    </p>
    <div class="inline">{children}</div>
  </div>
);

function Progress() {
  const [session, scene] = [shown.session.value, shown.scene.value];
  return (
    <div class="group">
      <Current kind={t("Séance", "Session")} title={session?.title}>
        {session ? (
          <Command type="session.end" open={openSessionEnd} />
        ) : (
          <Command type="session.start" look="primary" />
        )}
      </Current>
      <Current kind={t("Scène", "Scene")} title={scene && (scene.title || t("Sans titre", "Untitled"))}>
        {scene && <Command type="scene.end" />}
        <Command type="scene.start" />
      </Current>
    </div>
  );
}

function Configuration() {
  const played = live.campaign.value.systems;
  const draft = useSignal(draftOf(live.campaign.peek()));
  const run = () => send({ type: "campaign.configure", args: argsOf(draft.value, played) });
  return (
    <FormDialog
      title={say(commandOf("campaign.configure").caption)}
      buttons={[{ label: t("Enregistrer", "Save"), run }]}
    >
      <NameField draft={draft} />
      <OptionFields draft={draft} open />
      <GamesField draft={draft} played={played} />
      <ForumField draft={draft} />
    </FormDialog>
  );
}
