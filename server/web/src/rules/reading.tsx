// The rules in force, for anyone at the table to read, in the sentences of the editor.

import { useEffect, useState } from "preact/hooks";
import { classes } from "../kit/controls";
import { Closed, Dialog, openDialog } from "../kit/dialog";
import { t, typeset } from "../kit/language";
import type { Problem } from "../link/http";
import { rulesOf } from "../model/definition";
import { ask } from "../model/table";
import type { Definition, Explanation } from "../protocol/definitions";
import type { Game } from "../protocol/games";
import type { Part } from "./draft";
import { NoMatch, useSearch } from "./search";
import { INNER, Sentence } from "./sentence";
import { isSameName } from "./sheet/values";
import "./reading.css";

const CHAPTERS = {
  tests: "Actions",
  conditions: t("États", "Conditions"),
  triggers: t("Ce qui arrive tout seul", "What happens by itself"),
  stats: t("Caractéristiques", "Stats"),
  gauges: t("Jauges", "Gauges"),
  lists: t("Listes", "Lists"),
  kinds: t("Types de fiche", "Kinds of sheet"),
  tables: "Tables",
};

type Sentences = Record<string, string>;

export const openRules = (game: Game) => void openDialog(<Rules game={game} />);

function Rules({ game }: { game: Game }) {
  const rules = rulesOf(game);
  const [read, setRead] = useState<{ rules?: Definition; sentences?: Sentences; problem?: Problem }>({});

  // They are sent, since a replay may be showing the rules of another day.
  useEffect(() => {
    let isLatest = true;
    if (rules)
      ask(`systems/${game.key}/explanation`, { body: { game: rules } }).then(
        ({ sentences = {} }: Explanation) => isLatest && setRead({ rules, sentences }),
        (problem) => isLatest && setRead({ problem }),
      );
    return () => void (isLatest = false);
  }, [rules]);

  if (!rules) return <Closed />;
  return (
    <Dialog title={rules.title} look="rulebook">
      {read.problem && <p class="error">{typeset(read.problem.message)}</p>}
      {read.rules && <Chapters rules={read.rules} sentences={read.sentences!} />}
    </Dialog>
  );
}

function Chapters({ rules, sentences }: { rules: Part; sentences: Sentences }) {
  const all = Object.keys(CHAPTERS).flatMap((key) =>
    ((rules[key] ?? []) as Part[]).map((part, rank) => ({ key, part, path: `${key}.${rank}` })),
  );
  const search = useSearch(undefined, all.length);
  const found = all.filter(({ part }) => search.matches(part.name));
  return (
    <>
      {search.box}
      {all.length > 0 && !found.length && <NoMatch />}
      {Object.entries(CHAPTERS)
        .filter(([chapter]) => found.some(({ key }) => key === chapter))
        .map(([chapter, title]) => (
          <section key={chapter}>
            <h3>{title}</h3>
            {found
              .filter(({ key }) => key === chapter)
              .map(({ part, path }) => (
                <Rule key={path} {...{ rules, part, path, sentences }} isFolded={found.length > UNFOLDED} />
              ))}
          </section>
        ))}
    </>
  );
}

/** A short game is read in one go. In a long one, each rule opens on a tap. */
const UNFOLDED = 12;

type Props = { rules: Part; part: Part; path: string; sentences: Sentences };

const innerOf = ({ part, path }: Props) =>
  ["stats", ...INNER].flatMap((key) =>
    ((Array.isArray(part[key]) ? part[key] : []) as Part[]).map((each, rank) => ({
      key,
      each,
      at: `${path}.${key}.${rank}`,
    })),
  );

function Rule({ isFolded, ...props }: Props & { isFolded: boolean }) {
  const { rules, part, path, sentences } = props;
  const like = (rules.tests as Part[]).findIndex(({ name }) => part.like && isSameName(name, part.like));
  const head = <Sentence name={part.name} text={sentences[path]} />;
  if (!innerOf(props).length && !part.text && like < 0) return <p class="rule">{head}</p>;
  return (
    <details class="rule" open={!isFolded}>
      <summary>{head}</summary>
      {part.text ? <p class="rows-of-table">{part.text}</p> : <Inner {...props} />}
      {like >= 0 && <Rule {...props} part={rules.tests[like]} path={`tests.${like}`} isFolded />}
    </details>
  );
}

function Inner(props: Props) {
  const [inner, { sentences }] = [innerOf(props), props];
  if (!inner.length) return null;
  return (
    <ul>
      {inner.map(({ key, each, at }) => (
        <li class={classes(key === "outcomes" && "outcome", each.success && "won")}>
          <Sentence name={each.name} text={sentences[at]} />
          <Inner {...props} part={each} path={at} />
        </li>
      ))}
    </ul>
  );
}
