// The entry in dispute, and what is held against it.

import { t, timeOf } from "../kit/language";
import { findName } from "../model/table";
import type { Entry } from "../protocol/entries";
import { numbered, Quote } from "./Quote";
import { contestsOf } from "./rulings";

const isEntered = ({ dice }: Entry) => dice.some(({ source }) => source === "entered");

export const Case = ({ entry }: { entry: Entry }) => (
  <div class="case-file">
    <div class="exhibit">
      {!entry.hidden && (
        <small>
          {[
            numbered(entry.seq),
            entry.author_name,
            timeOf(entry.at),
            isEntered(entry) && t("dés saisis à la main", "dice entered by hand"),
          ]
            .filter(Boolean)
            .join(" · ")}
        </small>
      )}
      <Quote entry={{ ...entry, type: entry.rule ?? entry.command?.type }} />
    </div>
    {contestsOf(entry.seq).map(({ member, reason }) => {
      const name = findName(member) ?? t("Un ancien membre", "A former member");
      return (
        <figure class="plea">
          <figcaption>{t(`${name} conteste`, `${name} contests this`)}</figcaption>
          <blockquote>{reason}</blockquote>
        </figure>
      );
    })}
  </div>
);
