// Past play: sessions to read about, replay or download, and the dice statistics.

import "../css/archives.css";
import { Button, Panel } from "../kit/controls";
import { dayOf, t } from "../kit/language";
import { go } from "../model/navigation";
import { startReplay, wholeCampaign } from "../model/replay";
import { live, mayRule } from "../model/table";
import type { Session } from "../protocol/state";
import { openReport } from "./report";
import { useSessions } from "./sessions";
import { Statistics } from "./Statistics";
import { openSummary } from "./summaries";

export function Archives() {
  const sessions = useSessions() ?? [];
  return (
    <>
      <Panel title={t("Séances", "Sessions")}>
        <ul class="list sessions">
          {sessions.map((session) => (
            <Listed key={session.id} session={session} />
          ))}
          <Whole />
        </ul>
      </Panel>
      <Statistics sessions={sessions} />
    </>
  );
}

const Whole = () => <Listed session={wholeCampaign()} />;

function Listed({ session }: { session: Session }) {
  const { id, title, at, summary } = session;
  return (
    <li class="listed" data-key={id}>
      <p>
        <b>{title}</b> {id === live.session.value?.id && <span class="badge">{t("en cours", "under way")}</span>}
        {at && <small>{dayOf(at)}</small>}
      </p>
      {summary && <blockquote class="prose">{summary}</blockquote>}
      <div class="inline">
        <Button icon="play" onClick={() => startReplay(session).then(() => go("cast"))}>
          {t("Revoir", "Replay")}
        </Button>
        <Button onClick={() => openReport(session)}>{t("Compte rendu", "Report")}</Button>
        {id && mayRule() && (
          <Button look="quiet" icon="quill" onClick={() => openSummary(session)}>
            {summary ? t("Modifier le résumé", "Edit the summary") : t("Écrire un résumé", "Write a summary")}
          </Button>
        )}
      </div>
    </li>
  );
}
