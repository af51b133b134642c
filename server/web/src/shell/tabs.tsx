// The tabs of the table.

import { UnreadCount } from "../device/alert-line";
import { ForumBadge, hasForum } from "../forum/tab";
import type { Children } from "../kit/controls";
import { Icon } from "../kit/icons";
import { t } from "../kit/language";
import { currentCharacter, currentTab, go, isWide, type Tab } from "../model/navigation";
import { myself } from "../model/table";

const TabButton = ({ tab, children }: { tab: Tab } & Children) => (
  <button type="button" aria-current={tab === currentTab.value ? "page" : undefined} onClick={() => go(tab)}>
    <Icon name={tab} />
    {children}
  </button>
);

export const Tabs = () => (
  <nav class="tabs" aria-label="Table">
    {(myself()?.role === "player" || currentCharacter.value) && (
      <TabButton tab="sheet">{t("Fiche", "Sheet")}</TabButton>
    )}
    <TabButton tab="cast">Table</TabButton>
    {!isWide.value && (
      <TabButton tab="log">
        {t("Journal", "Log")}
        <UnreadCount />
      </TabButton>
    )}
    {hasForum() && (
      <TabButton tab="forum">
        Forum
        <ForumBadge />
      </TabButton>
    )}
    <TabButton tab="chart">Archives</TabButton>
    <TabButton tab="settings">{t("Coulisses", "Backstage")}</TabButton>
  </nav>
);
