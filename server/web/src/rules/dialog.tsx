// The rules editor's dialog: where to start from, then the draft, then who is to play.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "../kit/controls";
import { Dialog, openDialog, useClose } from "../kit/dialog";
import { t } from "../kit/language";
import { cast } from "../model/table";
import type { Definition } from "../protocol/definitions";
import type { Game } from "../protocol/games";
import { rulesInForce } from "./applying";
import { type Draft, draftOf } from "./draft";
import { Editor, type Opening } from "./editor";
import { ReadyCharacters } from "./ready";
import { keptDraft } from "./shelf";
import { Start } from "./start";
import "./editor.css";
import "./outline.css";
import "./controls/controls.css";

/** `done` is called once rules have been applied. */
export function openRulesEditor(game: Game, done?: () => void) {
  const [rules, kept] = [rulesInForce(game), keptDraft()];
  const first = kept ? draftOf(kept.game, kept.base) : rules && draftOf(rules, rules);
  openDialog(<RulesDialog game={game} first={first} done={done} />);
}

/** While another start is being chosen, `left` is the draft to go back to. */
type Page = { opening?: Opening; left?: Draft };

function RulesDialog({ game, first, done }: { game: Game; first?: Draft; done?: () => void }) {
  const [page, setPage] = useState<Page>({ opening: first && { draft: first } });
  const [close, top] = [useClose(), useRef<HTMLDivElement>(null)];
  const { opening, left } = page;

  useLayoutEffect(() => {
    top.current!.focus({ preventScroll: true });
    top.current!.closest("dialog")?.scrollTo(0, 0);
  }, [page]);

  function begin(rules: Definition, warnings?: string[]) {
    const takeBack = left && { text: t("Le brouillon a été remplacé.", "The draft was replaced."), draft: left };
    setPage({ opening: { draft: draftOf(rules, rulesInForce(game)), warnings, takeBack } });
  }

  function finish(hasReadyCharacters: boolean) {
    close();
    if (hasReadyCharacters && !cast().length && rulesInForce(game)) openDialog(<Casting game={game} done={done} />);
    else done?.();
  }

  return (
    <Dialog
      title={t("Règles du jeu", "The game’s rules")}
      look={opening ? "editor" : "starting"}
      focus={() => top.current}
      ignoresStrayTaps
    >
      <div class="rules-page" tabIndex={-1} ref={top}>
        {opening ? (
          <Editor game={game} opening={opening} onRestart={(left) => setPage({ left })} onApplied={finish} />
        ) : (
          <Start game={game} begin={begin} back={left && (() => setPage({ opening: { draft: left } }))} />
        )}
      </div>
    </Dialog>
  );
}

function Casting({ game, done }: { game: Game; done?: () => void }) {
  const close = useClose();
  useLayoutEffect(() => () => done?.(), []);
  return (
    <Dialog title={t("Personnages tout prêts", "Ready characters")} look="starting" ignoresStrayTaps>
      <p>
        {t(
          "Les règles sont en place. Touchez un personnage pour le mettre en jeu, ou attendez : les joueurs pourront prendre un héros en arrivant, et vous les retrouverez tous sous le bouton « Personnage ».",
          "The rules are in place. Tap a character to put it in play, or wait: players can take a hero as they arrive, and you will find them all under the “Character” button.",
        )}
      </p>
      <ReadyCharacters game={game} />
      <div class="buttons">
        <Button look="primary" onClick={close}>
          {t("Continuer", "Continue")}
        </Button>
      </div>
    </Dialog>
  );
}
