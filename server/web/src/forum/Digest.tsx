// "Since your last visit", at the top of the table until it has been read.

import { openDuel } from "../duels/open";
import { Changes } from "../disputes/Changes";
import { Quote } from "../disputes/Quote";
import { Button, type Children, classes, IconButton } from "../kit/controls";
import { t, typeset } from "../kit/language";
import { closeDigest } from "../model/digest";
import { choose, waiting } from "../model/moves";
import type { DigestDecision, DigestLine, Digest as News } from "../protocol/digest";
import "../css/digest.css";

const MOST_MOVES = 5;

export function Digest({ news: { sheets, amendments, rulings, duels, more } }: { news: News }) {
  const title = t("Depuis votre dernière visite", "Since your last visit");
  const moves = waiting.moves.value.filter(({ optional }) => !optional).slice(0, MOST_MOVES);
  const unasked = amendments.filter(({ seq }) => !rulings.some((ruling) => ruling.seq === seq));
  const decided = [...rulings, ...unasked].map(({ seq }) => seq);
  return (
    <section class="panel digest" data-key="digest" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label={t("Fermer", "Close")} onClick={closeDigest} />
      </header>
      <Part title={t("On vous attend", "Waiting for you")} items={moves}>
        {(move) => <Lead text={move.prompt} onClick={() => choose(move)} />}
      </Part>
      <Part title={t("Vos duels", "Your duels")} items={duels}>
        {(duel) => <Duel duel={duel} decided={decided} />}
      </Part>
      <Part title={t("Vos fiches", "Your sheets")} items={sheets}>
        {({ changes, more }) => (
          <>
            <Changes rows={changes} />
            {more && <Aside>{t("D’autres valeurs ont changé.", "Other values have changed too.")}</Aside>}
          </>
        )}
      </Part>
      <Part title={t("Vos contestations", "Your contests")} items={rulings}>
        {(ruling) => <Decision decision={ruling} />}
      </Part>
      <Part title={t("Vos jets revus", "Your amended rolls")} items={unasked}>
        {(amendment) => <Decision decision={amendment} />}
      </Part>
      {more && <Aside>{t("Le reste est dans le journal.", "The rest is in the log.")}</Aside>}
      <div class="inline">
        <Button onClick={closeDigest}>{t("J’ai lu", "Got it")}</Button>
      </div>
    </section>
  );
}

type PartProps<Item> = { title: string; items: Item[]; children: (item: Item) => Children["children"] };

function Part<Item>({ title, items, children }: PartProps<Item>) {
  if (!items.length) return null;
  return (
    <div class="group">
      <h3>{title}</h3>
      <ul class="history">
        {items.map((item) => (
          <li>{children(item)}</li>
        ))}
      </ul>
    </div>
  );
}

const Lead = ({ text, onClick }: { text: string; onClick?: () => unknown }) =>
  onClick ? (
    <button type="button" class="lead" onClick={onClick}>
      {typeset(text)}
    </button>
  ) : (
    <p class="lead">{typeset(text)}</p>
  );

const Aside = ({ children }: Children) => <p class="muted">{children}</p>;

const Line = ({ line, brief }: { line: DigestLine; brief?: boolean }) => (
  <div class={classes("line", line.status)}>
    <Quote entry={line} brief={brief} />
  </div>
);

/** `decided` are the entries that are told further down. */
function Duel({ duel: { id, status, text, entries, more }, decided }: { duel: News["duels"][0]; decided: number[] }) {
  return (
    <>
      <Lead text={text} onClick={status === "undone" ? undefined : () => openDuel(id)} />
      {more && (
        <Aside>
          {t(
            "Ce ne sont que les dernières entrées : ouvrez le duel pour tout lire.",
            "These are only the latest entries: open the duel to read them all.",
          )}
        </Aside>
      )}
      {entries
        .filter(({ seq }) => !decided.includes(seq))
        .map((line) => (
          <Line key={line.seq} line={line} brief />
        ))}
    </>
  );
}

const Decision = ({ decision }: { decision: DigestDecision }) => (
  <>
    {[decision, ...decision.entries].map((line) => (
      <Line key={line.seq} line={line} />
    ))}
    {decision.more && <Aside>{t("D’autres jets sont concernés.", "Other rolls are affected too.")}</Aside>}
  </>
);
