// What an alert looks like: a line over the masthead, where it hides nothing that is played, and a count on the Log tab.

import { IconButton } from "../kit/controls";
import { Icon } from "../kit/icons";
import { t } from "../kit/language";
import { go, isLogInSight } from "../model/navigation";
import { isReplaying } from "../model/table";
import { alert, dismissAlert, unread } from "./alerts";

const ICONS = { whisper: "quill", move: "die", ruling: "history" } as const;

export function AlertLine() {
  if (!alert.value || isReplaying()) return null;
  const { call, title, words, seq } = alert.value;
  return (
    <aside class="alert-line" key={alert.value} data-call={call} aria-label={t("Pour vous", "For you")}>
      <button type="button" onClick={() => (dismissAlert(), seq && !isLogInSight.value && go("log"))}>
        <Icon name={ICONS[call]} />
        <span>
          <b>{title}</b> {words && <span class="words">{words}</span>}
        </span>
      </button>
      <IconButton icon="close" label={t("Écarter ce message", "Put this away")} onClick={dismissAlert} />
    </aside>
  );
}

export function UnreadCount() {
  const { length } = unread.value;
  return length ? <span class="count"> {length}</span> : null;
}
