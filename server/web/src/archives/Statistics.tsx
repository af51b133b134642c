// Each member's dice as charts: what fell, against what fair dice would give.

import { useState } from "preact/hooks";
import { Panel } from "../kit/controls";
import { decimal, percent, t } from "../kit/language";
import { ASSURANCES } from "../log/Badges";
import { useFollowing } from "../model/following";
import { ask } from "../model/table";
import type { Assurance } from "../protocol/entries";
import type { Session } from "../protocol/state";
import { useVersionOfThePast } from "./sessions";

type Tally = {
  sides: number;
  source: "server" | "entered";
  count: number;
  observed: number[];
  expected: number;
  mean: number;
  expected_mean: number;
  p_value?: number;
  group_size?: number;
};
type Roller = { id: string; name: string; dice: Tally[]; rolls: Record<Assurance, { count: number; share: number }> };

const MOST_BARS = 20;
const SURPRISING = 0.01;

/** A session that has just been undone is no longer found, and the list of sessions is about to say so. */
const load = (session: string): Promise<Roller[] | undefined> =>
  ask("statistics", { query: { session } }).then(
    ({ members }) => members,
    (problem) => (session && problem.status === 404 ? undefined : Promise.reject(problem)),
  );

export function Statistics({ sessions }: { sessions: Session[] }) {
  const [chosen, choose] = useState("");
  const counted = sessions.some(({ id }) => id === chosen) ? chosen : "";
  const rollers = useFollowing(load, counted, useVersionOfThePast());
  return (
    <Panel title={t("Les dés vous en veulent-ils ?", "Do the dice hate you?")}>
      <select
        aria-label={t("Période", "Period")}
        value={counted}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        <option value="">{t("Toute la campagne", "The whole campaign")}</option>
        {sessions.map(({ id, title }) => (
          <option key={id} value={id}>
            {title}
          </option>
        ))}
      </select>
      {rollers ? (
        <Charts rollers={rollers} />
      ) : (
        <p class="muted">{t("Le greffier compte…", "The clerk is counting…")}</p>
      )}
    </Panel>
  );
}

function Charts({ rollers }: { rollers: Roller[] }) {
  if (!rollers.length) return <p class="empty">{t("Aucun dé n’a encore roulé.", "No die has been rolled yet.")}</p>;
  return (
    <>
      <p class="muted">
        {t(
          "Les barres montrent les faces sorties ; les pointillés, ce qu’on attend d’un dé équilibré.",
          "Bars show the faces that fell; the dashes, what a fair die would give.",
        )}
      </p>
      <div class="cards">
        {rollers.flatMap(({ id, name, dice }) =>
          dice.map((tally) => <Chart key={`${id} ${tally.sides} ${tally.source}`} name={name} {...tally} />),
        )}
      </div>
      <h3>{t("Qui a signé ces jets ?", "Who signed these rolls?")}</h3>
      <dl class="facts">
        {rollers.map(({ id, name, rolls }) => [<dt key={id}>{name}</dt>, <dd>{shares(rolls)}</dd>])}
      </dl>
    </>
  );
}

const shares = (rolls: Roller["rolls"]) =>
  Object.entries(ASSURANCES)
    .map(([kind, word]) => ({ word, ...rolls[kind as Assurance] }))
    .filter(({ count }) => count > 0)
    .map(({ word, count, share }) => `${word}${t(" : ", ": ")}${percent(share)} (${count})`)
    .join(" · ");

/** A die with many faces is shown by tenths. */
function columns(observed: number[], expected: number) {
  const width = observed.length > MOST_BARS ? Math.ceil(observed.length / 10) : 1;
  return Array.from({ length: Math.ceil(observed.length / width) }, (_, index) => {
    const faces = observed.slice(index * width, (index + 1) * width);
    const [first, last] = [index * width + 1, index * width + faces.length];
    const count = faces.reduce((a, b) => a + b);
    return { last, count, told: `${first < last ? `${first}–` : ""}${last} × ${count}`, fair: expected * faces.length };
  });
}

function Chart({
  name,
  sides,
  source,
  count,
  mean,
  expected_mean,
  p_value,
  group_size = 1,
  ...tally
}: Tally & { name: string }) {
  const bars = columns(tally.observed, tally.expected);
  const highest = Math.max(...bars.flatMap((bar) => [bar.count, bar.fair]));
  return (
    <figure class="chart">
      <figcaption>
        <b>{name}</b> · {count} d{sides}{" "}
        {source === "entered" && <span class="badge">{t("dés saisis à la main", "dice entered by hand")}</span>}
      </figcaption>
      <div class="columns" role="img" aria-label={bars.map(({ told }) => told).join(", ")}>
        {bars.map((bar) => (
          <span
            key={bar.last}
            title={bar.told}
            style={{ "--share": bar.count / highest, "--fair": bar.fair / highest }}
          >
            <i />
            <small>{bar.last}</small>
          </span>
        ))}
      </div>
      <p>
        {t(
          `Moyenne ${decimal(mean)}, pour ${decimal(expected_mean)} attendue.`,
          `Mean ${decimal(mean)}, against ${decimal(expected_mean)} expected.`,
        )}
      </p>
      <p class="muted">
        {reading(p_value)}
        {group_size > 1 && t(` Faces groupées par ${group_size}.`, ` Faces are grouped by ${group_size}.`)}
      </p>
    </figure>
  );
}

/** `chance` is that of so large a gap, with a fair die. */
function reading(chance?: number) {
  if (chance === undefined)
    return t("Trop peu de jets pour conclure quoi que ce soit.", "Too few rolls to conclude anything.");
  const lead = chance < SURPRISING ? t("Étonnant", "Surprising") : t("Rien d’anormal", "Nothing unusual");
  return t(
    `${lead} : un dé équilibré s’écarte autant dans ${percent(chance)} des cas.`,
    `${lead}: a fair die strays this far ${percent(chance)} of the time.`,
  );
}
