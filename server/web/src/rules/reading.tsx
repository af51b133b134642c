// The rules in force, for anyone at the table to read.

import { classes } from "../kit/controls";
import { Closed, Dialog, openDialog } from "../kit/dialog";
import { capitalised, t } from "../kit/language";
import { labelOf } from "../model/catalogue";
import { rulesOf } from "../model/definition";
import type { DefinedTest, Definition } from "../protocol/definitions";
import type { Game } from "../protocol/games";
import { aboutEffect, aboutGauge, aboutStat, inWords } from "./phrasing";
import "./reading.css";

export const openRules = (game: Game) => void openDialog(<Rules game={game} />);

function Rules({ game }: { game: Game }) {
  const rules = rulesOf(game);
  if (!rules) return <Closed />;
  return (
    <Dialog title={rules.title} look="rulebook">
      <Numbers title={labelOf("stats", game)} lines={rules.stats.map((each) => [each.name, aboutStat(each, rules)])} />
      <Numbers
        title={labelOf("gauges", game)}
        lines={rules.gauges.map((each) => [each.name, aboutGauge(each, rules)])}
      />
      {rules.tests.length > 0 && (
        <section>
          <h3>{labelOf("tests", game)}</h3>
          {rules.tests.map((test) => (
            <Test test={test} rules={rules} />
          ))}
        </section>
      )}
    </Dialog>
  );
}

/** Those of which the same is said share a line. */
function Numbers({ title, lines }: { title: string; lines: [name: string, about: string][] }) {
  const names = new Map<string, string[]>();
  for (const [name, about] of lines) names.set(about, [...(names.get(about) ?? []), name]);
  if (!lines.length) return null;
  return (
    <section>
      <h3>{title}</h3>
      <dl class="facts">
        {[...names].map(([about, alike]) => (
          <>
            <dt>{alike.join(", ")}</dt>
            <dd>{capitalised(about)}</dd>
          </>
        ))}
      </dl>
    </section>
  );
}

function Test({ test: { name, roll, stat, difficulty, outcomes }, rules }: { test: DefinedTest; rules: Definition }) {
  const [dice, usual] = [roll, difficulty ?? ""].map((formula) => inWords(formula, rules));
  return (
    <article>
      <h4>{name}</h4>
      <p>{t(`On lance ${dice}.`, `Roll ${dice}.`)}</p>
      {stat && <p class="muted">{t(`Caractéristique habituelle : ${stat}.`, `The usual stat is ${stat}.`)}</p>}
      {usual && <p class="muted">{t(`Difficulté habituelle : ${usual}.`, `The usual difficulty is ${usual}.`)}</p>}
      <ol>
        {outcomes.map(({ name, when, success, effects }, rank) => (
          <li class={classes(success && "won")}>
            <b>{name}</b>{" "}
            {when
              ? t(
                  `${rank ? "Sinon, si" : "Si"} ${inWords(when, rules)}.`,
                  `${rank ? "Otherwise, if" : "If"} ${inWords(when, rules)}.`,
                )
              : rank > 0 && t("Dans les autres cas.", "In any other case.")}
            {effects.map((effect) => (
              <span> {aboutEffect(effect, rules)}</span>
            ))}
          </li>
        ))}
      </ol>
    </article>
  );
}
