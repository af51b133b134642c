// The page that opens when the server is away: the last sheet, to be read only.

import { useEffect } from "preact/hooks";
import { conditionName, inRounds } from "../fight/Conditions";
import { dayOf, t, timeOf, typeset } from "../kit/language";
import { root } from "../link/http";
import type { Seat } from "../link/seats";
import type { Part } from "../protocol/layouts";
import { Parts } from "../sheets/Parts";
import { Seal } from "../sheets/Seal";
import { Masthead } from "../shell/masthead";
import { showPage } from "../shell/page";
import { type Copy, copyOf } from "./copies";

const RETRY_MS = 4000;

/** `isWaiting`: the server is only slow so far, and its answer will replace this page. */
export const showOffline = (seat: Seat, isWaiting: boolean) => showPage(<Offline seat={seat} isWaiting={isWaiting} />);

/** A public Wi-Fi's welcome page answers for any address, but not in JSON. */
async function reloadIfBack() {
  const reply = await fetch(`${root}readyz`, { cache: "no-store" }).catch(() => undefined);
  if (reply?.ok && reply.headers.get("content-type")?.includes("json")) location.reload();
}

function Offline({ seat, isWaiting }: { seat: Seat; isWaiting: boolean }) {
  useEffect(() => {
    document.title = `${seat.title} · Greffier`;
    const timer = setInterval(() => isWaiting || document.hidden || reloadIfBack(), RETRY_MS);
    return () => clearInterval(timer);
  }, [isWaiting]);
  const copy = copyOf(seat);
  return (
    <div id="page" class="table offline">
      <Masthead>
        <h1>{seat.title}</h1>
        <p>{seat.name}</p>
      </Masthead>
      <p class="status" role="status">
        {t(
          "Hors ligne : lecture seule jusqu’au retour du serveur.",
          "Offline, and read-only until the server is back.",
        )}
      </p>
      <main class="pane" tabIndex={0}>
        {copy ? (
          <KeptSheet {...copy} />
        ) : (
          <p class="empty">{t("Aucune fiche n’est gardée sur cet appareil.", "No sheet is kept on this device.")}</p>
        )}
      </main>
    </div>
  );
}

const KeptSheet = (copy: Copy) => (
  <article class="panel sheet">
    <header>
      <Seal name={copy.name} />
      <div>
        <h2>{copy.name}</h2>
        {copy.layout.subtitle && <p class="muted">{typeset(copy.layout.subtitle)}</p>}
        <p class="muted">
          {t(`Copie du ${dayOf(copy.at)} à ${timeOf(copy.at)}`, `As it was on ${dayOf(copy.at)} at ${timeOf(copy.at)}`)}
        </p>
      </div>
    </header>
    {copy.conditions && (
      <div class="conditions">
        {copy.conditions.map(({ name, rounds }) => (
          <span class="condition">
            {conditionName(name)}
            {rounds && ` · ${inRounds(rounds)}`}
          </span>
        ))}
      </div>
    )}
    <Parts parts={[...copy.layout.parts, ...besideTheSheet(copy)]} readOnly />
    {copy.notes && (
      <div class="group">
        <h3>Notes</h3>
        <p class="prose">{copy.notes}</p>
      </div>
    )}
  </article>
);

function besideTheSheet({ extras = [], saved_rolls = [] }: Copy): Part[] {
  const group = (title: string, parts: Part[]): Part[] =>
    parts.length ? [{ kind: "group", title, layout: "rows", parts }] : [];
  const gauges = extras.map(({ name: label, value, maximum }): Part =>
    maximum ? { kind: "gauge", style: "progress", label, value, maximum } : { kind: "stat", label, value: `${value}` },
  );
  const rolls = saved_rolls.map(({ name, notation }): Part => ({ kind: "stat", label: name, value: notation }));
  return [
    ...group(t("Jauges et compteurs", "Gauges and counters"), gauges),
    ...group(t("Jets enregistrés", "Saved rolls"), rolls),
  ];
}
