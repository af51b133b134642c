// The rules editor's dialog: where to start from, then the draft.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Dialog, openDialog, useClose } from "../kit/dialog";
import { t } from "../kit/language";
import type { Definition } from "../protocol/definitions";
import type { Game } from "../protocol/games";
import { type Draft, draftOf } from "./draft";
import { Editor, type Opening, rulesInForce } from "./editor";
import { keptDraft } from "./shelf";
import { Start } from "./start";
import "./editor.css";

/** `done` is called once rules have been applied. */
export function openRulesEditor(game: Game, done?: () => void) {
  const rules = rulesInForce(game);
  openDialog(<RulesDialog game={game} first={keptDraft() ?? (rules && draftOf(rules, rules))} done={done} />);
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

  function begin(rules: Partial<Definition>, warnings?: string[]) {
    const takeBack = left && { text: t("Le brouillon a été remplacé.", "The draft was replaced."), draft: left };
    setPage({ opening: { draft: draftOf(rules, rulesInForce(game)), warnings, takeBack } });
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
          <Editor
            game={game}
            opening={opening}
            onRestart={(left) => setPage({ left })}
            onApplied={() => (close(), done?.())}
          />
        ) : (
          <Start game={game} begin={begin} back={left && (() => setPage({ opening: { draft: left } }))} />
        )}
      </div>
    </Dialog>
  );
}
