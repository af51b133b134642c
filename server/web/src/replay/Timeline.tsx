// The replay's controls, and the values that its current entry changed.

import { useState } from "preact/hooks";
import { Changes } from "../disputes/Changes";
import { Button, IconButton } from "../kit/controls";
import { dayOf, t, timeOf } from "../kit/language";
import { useFollowing } from "../model/following";
import { journal } from "../model/journal";
import { goTo, pause, play, replay, seek, stopReplay } from "../model/replay";
import { ask, table } from "../model/table";
import type { Moved } from "../protocol/changes";
import "../css/replay.css";

export function Timeline() {
  const [span, position] = [replay.span.value, replay.position.value];
  if (!span) return null;
  const at = journal.entries.value.find(({ seq }) => seq === position)?.at;
  const step = (by: number) => () => goTo(replay.position.value + by);
  return (
    <section class="timeline" aria-label={t("Relecture", "Replay")}>
      <header>
        <p>
          <b>{span.title}</b>{" "}
          <small>
            {`${position - span.first + 1}\u00a0/\u00a0${span.last - span.first + 1}`}
            {at && (
              <>
                {" "}
                · <span class="day">{dayOf(at)}, </span>
                {timeOf(at)}
              </>
            )}
          </small>
        </p>
        <Button onClick={stopReplay}>{t("Revenir au direct", "Back to live")}</Button>
      </header>
      <div class="controls">
        <IconButton icon="back" look="step" label={t("Entrée précédente", "Previous entry")} onClick={step(-1)} />
        {replay.playing.value ? (
          <IconButton icon="pause" label="Pause" onClick={pause} />
        ) : (
          <IconButton icon="play" label={t("Lecture", "Play")} onClick={play} />
        )}
        <IconButton icon="forth" look="step" label={t("Entrée suivante", "Next entry")} onClick={step(1)} />
        <input
          type="range"
          aria-label={t("Moment de la partie", "Moment of play")}
          min={span.first}
          max={span.last}
          value={position}
          onInput={({ currentTarget }) => (pause(), seek(currentTarget.valueAsNumber))}
        />
        <EntryNumber />
      </div>
      <WhatMoved />
    </section>
  );
}

/** It follows the replay, but never while a number is being typed. */
function EntryNumber() {
  const [typed, setTyped] = useState<string | undefined>(undefined);
  const label = t("Aller à l’entrée n°", "Go to entry");
  function leave(text: string) {
    setTyped(undefined);
    goTo(Number(text.replace(/\D/g, "")) || replay.position.value);
  }
  return (
    <input
      class="seq"
      inputMode="numeric"
      aria-label={label}
      title={label}
      value={typed ?? replay.position.value}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      onChange={({ currentTarget }) => leave(currentTarget.value)}
      onBlur={() => setTyped(undefined)}
    />
  );
}

type Found = { moved: Moved[]; moved_more?: number };
const readMoved = async (seq?: number): Promise<Found | undefined> => (seq ? ask(`entries/${seq}/moved`) : undefined);

/** It keeps its height, so that the table below does not jump at each entry. */
function WhatMoved() {
  const found = useFollowing(readMoved, table.past.value?.seq, undefined);
  const title = t("Ce que l’entrée a changé", "What the entry changed");
  return (
    <div class="what-moved" role="group" tabIndex={0} aria-label={title}>
      <p class="kicker" aria-hidden="true">
        {title}
      </p>
      {found && <Changes rows={found.moved} more={found.moved_more} />}
      {found?.moved.length === 0 && <p class="muted">{t("Aucune valeur n’a changé.", "No value changed.")}</p>}
    </div>
  );
}
