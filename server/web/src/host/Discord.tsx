// The Discord bot, started from the host's page.

import { useSignal } from "@preact/signals";
import { FormDialog } from "../forms/form";
import { bind, TextField } from "../forms/inputs";
import { openDialog } from "../kit/dialog";
import { t } from "../kit/language";
import { type Bot, change } from "./controls";
import { Cause, Way } from "./Ways";

const START = t("Lancer le robot", "Start the bot");
const start = (token?: string) => change("bot", { body: { on: true, token } });

function told({ state, name }: Bot) {
  if (state === "on") return t(`${name} est connecté.`, `${name} is connected.`);
  if (state === "starting") return t("Connexion à Discord…", "Connecting to Discord…");
  if (state === "failed") return t("Le robot s’est arrêté.", "The bot has stopped.");
  if (state === "refused")
    return t("Discord refuse ce jeton. Copiez-le de nouveau.", "Discord refuses that token. Copy it again.");
  return t("Pour jouer dans un salon, avec des commandes.", "To play in a channel, with slash commands.");
}

export function Discord(bot: Bot) {
  const { state, has_token, invite, cause } = bot;
  const light = ({ on: "on", starting: "waiting", refused: "down", failed: "down" } as const)[state as "on"] ?? "off";
  const isRunning = state === "on" || state === "starting";
  const needsToken = state === "refused" || !(has_token || state === "missing");
  return (
    <Way
      title={t("Dans Discord", "In Discord")}
      light={light}
      says={told(bot)}
      buttons={[
        isRunning
          ? { label: t("Arrêter le robot", "Stop the bot"), run: () => change("bot", { body: { on: false } }) }
          : { label: START, run: () => (needsToken ? openDialog(<Token />) : start()) },
        !isRunning &&
          has_token && {
            label: t("Oublier son jeton", "Forget its token"),
            look: "quiet",
            run: () => change("bot", { method: "DELETE" }),
          },
      ]}
    >
      {invite && (
        <small>
          <a href={invite} target="_blank" rel="noreferrer">
            {t("Ajoutez-le à votre serveur Discord", "Add it to your Discord server")}
          </a>
          {t(", puis tapez /campagne lier dans un salon.", ", then type /campaign tie in a channel.")}
        </small>
      )}
      <Cause cause={cause} />
    </Way>
  );
}

function Token() {
  const token = useSignal<string | undefined>(undefined);
  return (
    <FormDialog title={START} buttons={[{ label: t("Lancer", "Start"), run: () => start(token.value) }]}>
      <p>
        {t("Créez une application dans le ", "Create an application in ")}
        <a href="https://discord.com/developers/applications" target="_blank" rel="noreferrer">
          {t("portail des développeurs de Discord", "Discord’s developer portal")}
        </a>
        {t(
          ". Sur sa page « Bot », réinitialisez le jeton et copiez-le. Il vaut un mot de passe, et reste sur cet ordinateur.",
          ". On its “Bot” page, choose “Reset Token” and copy the token. It is a password, and stays on this computer.",
        )}
      </p>
      <TextField label={t("Jeton du robot", "The bot’s token")} path="token" password required {...bind(token)} />
    </FormDialog>
  );
}
