// What this browser has caught the server doing. An alarm is kept, through reloads, until its reader dismisses it.

import { closeDialogs } from "../kit/dialog";
import type { Json } from "../kit/json";
import { t } from "../kit/language";
import { device } from "../kit/storage";
import { Problem, campaignId } from "../link/http";
import { table } from "./table";

const ALARMS_KEPT = 10;

export const ALARMS = {
  command: t(
    "Le serveur a enregistré une autre action que celle que vous avez envoyée.",
    "The server recorded another action than the one that you sent.",
  ),
  signature: t(
    "Le serveur a rejeté, retiré ou remplacé votre signature, ou lui en a ajouté une autre.",
    "The server rejected, left out or replaced your signature, or added another to it.",
  ),
  dice: t(
    "Le serveur vous a donné d’autres dés que ceux auxquels il s’était engagé, ou que vous aviez saisis.",
    "The server gave you other dice than those that it had committed to, or that you had entered.",
  ),
  replaced: t(
    "Le journal ne montre pas votre action telle que le serveur vous l’avait annoncée.",
    "The log does not show your action as the server first told it to you.",
  ),
  stale: t(
    "Le serveur a refusé votre action et veut tirer d’autres dés, sans que rien dans le journal ne l’explique.",
    "The server turned your action down and wants to draw other dice, and nothing in the log explains why.",
  ),
  log: t(
    "Une entrée du journal ne correspond pas à sa preuve, ou un autre appareil a reçu un autre journal que le vôtre.",
    "An entry of the log does not match its proof, or another device was shown another log than yours.",
  ),
  history: t(
    "Des entrées que cet appareil avait vues ont disparu du journal. Cela arrive quand l’hébergeur restaure une sauvegarde : demandez-lui si c’est le cas.",
    "Entries that this device had seen are gone from the log. That happens when the host restores a backup: ask them whether they did.",
  ),
};

type Alarm = { alarm: keyof typeof ALARMS } & Json;

const key = () => `alarms.${campaignId}.${table.me.value}`;

export const alarms = (): Alarm[] => device.get(key()) ?? [];

/** Gives the problem for whoever waits for the action. */
export function raise(alarm: Alarm["alarm"], evidence: Json): Problem {
  const raised = { alarm, at: new Date().toISOString(), campaign: campaignId, member: table.me.value, ...evidence };
  // The first ones stay, so that a flood cannot push them out.
  device.set(key(), [...alarms().slice(0, ALARMS_KEPT - 1), raised]);
  if (alarm !== "history" && alarm !== "log") closeDialogs();
  return new Problem({ status: 409, code: "alarm", detail: ALARMS[alarm] });
}

export function dismissAlarms() {
  device.set(key(), undefined);
}
