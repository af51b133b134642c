// What the open tab shows.

import { Archives } from "../archives/open";
import { Previously } from "../archives/Previously";
import { Backstage } from "../backstage/open";
import { Digest, Forum } from "../forum/open";
import { hasForum } from "../forum/tab";
import { Button } from "../kit/controls";
import { t } from "../kit/language";
import { Shortlist } from "../kit/shortlist";
import { digest } from "../model/digest";
import { currentCharacter, currentTab, openSheet } from "../model/navigation";
import { isReplaying, isStaff, mayAct, mySheets, nameOf } from "../model/table";
import { Cast } from "../sheets/Cast";
import { Recruiting } from "../sheets/open";
import { Sheet } from "../sheets/Sheet";
import { Stage } from "../sheets/Stage";

export function Content() {
  const tab = currentTab.value;
  return (
    <div class="content">
      <Previously />
      {tab !== "log" && (
        <div class="rows" key={tab}>
          {digest.value && !isReplaying() && <Digest news={digest.value} />}
          <OpenTab />
        </div>
      )}
    </div>
  );
}

function OpenTab() {
  const [tab, character] = [currentTab.value, currentCharacter.value];

  if (tab === "forum" && hasForum()) return <Forum />;

  if (tab === "chart") return <Archives />;
  if (tab === "settings") return <Backstage />;

  if (tab === "sheet" && character)
    return (
      <>
        <Stage />
        <Switcher current={character} />
        <Sheet key={character} id={character} />
      </>
    );
  if (tab === "sheet" && mayAct() && !isStaff()) return <Recruiting />;
  return (
    <>
      <Stage isWhole />
      <Cast />
    </>
  );
}

/** For whoever plays several characters. */
function Switcher({ current }: { current: string }) {
  if (mySheets().length < 2) return null;
  return (
    <Shortlist
      label={t("Chercher parmi vos personnages", "Find one of your characters")}
      ids={mySheets()}
      textOf={nameOf}
    >
      {(some) => (
        <div class="inline">
          {some.map((id) => (
            <Button key={id} aria-pressed={id === current} onClick={() => openSheet(id)}>
              {nameOf(id)}
            </Button>
          ))}
        </div>
      )}
    </Shortlist>
  );
}
