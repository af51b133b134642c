// The other campaigns that a GM may copy characters from. Each is read with that campaign's own token.

import type { Json } from "../kit/json";
import { t } from "../kit/language";
import { api, campaignId, Problem, root } from "../link/http";
import { seats } from "../link/seats";
import { isOfStaff } from "../model/table";
import type { Game } from "../protocol/games";

export type Source = { campaign: string; title: string; token: string };

const isStaffThere = async ({ campaign, token }: Omit<Source, "title">) =>
  isOfStaff(await api(`campaigns/${campaign}/me`, { token }));

/** Those in which this browser holds a seat of staff, the most recently used first. */
export async function heldSources(): Promise<Source[]> {
  const others = seats().filter(({ campaign }) => campaign !== campaignId);
  const verdicts = await Promise.all(others.map((seat) => isStaffThere(seat).catch(() => false)));
  const held = others.filter((_, rank) => verdicts[rank]);
  return held.filter((seat) => seat === held.find(({ campaign }) => campaign === seat.campaign));
}

const refusal = (detail: string) => new Problem({ detail });

/** The link is used for this copy alone, and is not kept. */
export async function sourceAt(link: string): Promise<Source> {
  const [, base, campaign, fragment] = link.match(/(https?:\/\/\S*\/)c\/([0-9a-f]{32})[^#\s]*#(\S+)/) ?? [];
  const token = new URLSearchParams(fragment).get("token");
  if (!token)
    throw refusal(
      t(
        "Collez votre lien personnel de MJ en entier. Une invitation ou l’adresse de la page ne suffit pas.",
        "Paste the whole of your personal GM’s link. An invite or the page’s address is not enough.",
      ),
    );
  if (base !== root.href)
    throw refusal(
      t(
        `Ce lien ne commence pas par ${root.href}. Si sa campagne est sur un autre serveur, exportez-y les personnages, puis importez le fichier ici.`,
        `This link does not begin with ${root.href}. If its campaign is on another server, export the characters there and import the file here.`,
      ),
    );
  if (!(await isStaffThere({ campaign, token })))
    throw refusal(t("Ce lien n’est pas celui d’un MJ.", "This is not a GM’s link."));
  return { campaign, token, title: "" };
}

/** As its roster lists them, secrets included. */
export async function charactersOf({ campaign, token }: Source, game: Game): Promise<Json[]> {
  const query = { system: game.key, format: "json", view: "mine" };
  return (await api(`campaigns/${campaign}/characters/export`, { token, query })).characters;
}
