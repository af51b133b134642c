// Where a draft comes from: a ready game, a blank page or a file.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Questions } from "../forms/questions";
import { Button } from "../kit/controls";
import type { Json } from "../kit/json";
import { language, t, typeset } from "../kit/language";
import type { Problem } from "../link/http";
import { ask } from "../model/table";
import type { Definition, Starter } from "../protocol/definitions";
import type { Game } from "../protocol/games";
import { unfinishedIn, UNTITLED } from "./files";
import { useStarters } from "./starters";

type Props = { game: Game; begin: (rules: Definition, warnings?: string[]) => void; back?: () => void };

export function Start({ game, begin, back }: Props) {
  const [trouble, setTrouble] = useState<{ problem: Problem; body?: Blob } | undefined>(undefined);
  const [file, alert] = [useRef<HTMLInputElement>(null), useRef<HTMLDivElement>(null)];
  const fail = (problem: Problem) => setTrouble({ problem });

  const starters = useStarters(game, language, fail) ?? [];
  const cards = (some: Starter[]) => (
    <div class="games">
      {some.map(({ game, summary }) => (
        <Card title={game.title} summary={typeset(summary)} onClick={() => begin(game)} />
      ))}
    </div>
  );

  useLayoutEffect(() => void (trouble && alert.current!.scrollIntoView({ block: "nearest" })), [trouble]);

  async function load(input: HTMLInputElement) {
    const bytes = await input.files?.[0]?.arrayBuffer().catch(fail);
    input.value = "";
    if (bytes) read(new Blob([bytes]));
  }

  function read(body: Blob, query?: Json) {
    ask(`systems/${game.key}/definition`, { body, query: { ...query, draft: true } }).then(
      (found) => begin(found.game, found.warnings ?? []),
      async (problem) => {
        const unfinished = await unfinishedIn(body, problem);
        if (unfinished) begin(unfinished, []);
        else setTrouble({ problem, body });
      },
    );
  }

  return (
    <div class="rows start">
      <p>
        {t(
          "Partez de ce qui ressemble le plus à votre jeu. Tout se modifie ensuite, même en pleine campagne.",
          "Start from whatever is closest to your game. You can change it all later, even in mid-campaign.",
        )}
      </p>
      <h3>{t("Un jeu complet, avec ses personnages", "A whole game, with ready characters")}</h3>
      {cards(starters.filter(({ pregens }) => pregens?.length))}
      <h3>{t("Une simple façon de lancer les dés", "Just a way to roll the dice")}</h3>
      {cards(starters.filter(({ pregens }) => !pregens?.length))}
      <h3>{t("Ou bien", "Or else")}</h3>
      <div class="games">
        <Card
          title={t("Page blanche", "Blank game")}
          summary={t("Tout écrire vous-même.", "Write it all yourself.")}
          onClick={() => begin({ title: UNTITLED })}
        />
        <Card
          title={t("Ouvrir un fichier", "Load a file")}
          summary={t(
            "Des règles enregistrées par Greffier, ou un modèle Dicelette.",
            "Rules saved from Greffier, or a Dicelette template.",
          )}
          onClick={() => file.current!.click()}
        />
      </div>
      <input
        ref={file}
        type="file"
        accept=".json,application/json"
        hidden
        onChange={(event) => load(event.currentTarget)}
      />
      <div role="alert" ref={alert}>
        {trouble?.problem.questions?.length ? (
          <Questions
            questions={trouble.problem.questions}
            onAnswer={({ param, value }) => read(trouble.body!, { [param]: value })}
          />
        ) : (
          trouble && <p class="error">{typeset(trouble.problem.message)}</p>
        )}
      </div>
      {back && (
        <div class="inline">
          <Button onClick={back}>{t("Revenir à mes règles", "Back to my rules")}</Button>
        </div>
      )}
    </div>
  );
}

const Card = ({ title, summary, onClick }: { title: string; summary: string; onClick: () => void }) => (
  <button type="button" class="game" onClick={onClick}>
    <span>
      <b>{title}</b> <small>{summary}</small>
    </span>
  </button>
);
