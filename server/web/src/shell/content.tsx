// What the open tab shows.

import { Old } from "../../old/bridge.js";
import { archivesView, loadArchives } from "../../old/views/archives.js";

import { backstage } from "../../old/views/backstage.js";

import { Cast } from "../sheets/Cast";
import { Recruiting } from "../sheets/open";
import { Sheet } from "../sheets/Sheet";
import { Stage } from "../sheets/Stage";

import { Digest, Forum } from "../forum/open";
import { hasForum } from "../forum/tab";
import { digest } from "../model/digest";

import { useLayoutEffect } from "preact/hooks";
import { Button } from "../kit/controls";
import { t } from "../kit/language";
import { Shortlist } from "../kit/shortlist";
import { currentCharacter, currentTab, go, openSheet } from "../model/navigation";
import { isReplaying, isStaff, mayAct, myCharacters, nameOf } from "../model/table";

export function Content() {
  const tab = currentTab.value;
  return (
    <div class="content">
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
  if (tab === "settings") return <Old draw={backstage} />;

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

function Archives() {
  useLayoutEffect(() => void loadArchives(), []);
  return <Old draw={() => archivesView(() => go("cast"))} />;
}

/** For whoever plays several characters. */
function Switcher({ current }: { current: string }) {
  if (myCharacters().length < 2) return null;
  return (
    <Shortlist
      label={t("Chercher parmi vos personnages", "Find one of your characters")}
      ids={myCharacters()}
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
