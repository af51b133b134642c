// The lists of a definition, a tab for each. One item at a time is unfolded.

import { Button, classes } from "../kit/controls";
import { Icon } from "../kit/icons";
import { t } from "../kit/language";
import { AddButton, Arranging, FaultAt } from "./controls";
import { definitionOf, type Item, type Kind } from "./draft";
import { GAUGES } from "./gauges";
import type { KindOfItem } from "./kind";
import { STATS } from "./stats";
import { TESTS } from "./tests";
import { useWorkshop } from "./workshop";

const KINDS: Record<Kind, KindOfItem> = { stats: STATS, gauges: GAUGES, tests: TESTS };

export const isKind = (name: string): name is Kind => Object.hasOwn(KINDS, name);

export const nameOfItem = (item: Item) => item.name?.trim() || t("Sans nom", "Unnamed");

export function Lists() {
  const { draft, tab, open } = useWorkshop();
  const [kind, rules] = [tab.value, definitionOf(draft.value)];
  const { advice, add, fresh, about } = KINDS[kind];
  return (
    <>
      <div class="kinds">
        {(Object.keys(KINDS) as Kind[]).map((each) => (
          <Button aria-pressed={each === kind} onClick={() => (tab.value = each)}>
            {KINDS[each].title} <small>{draft.value[each].length}</small>
          </Button>
        ))}
      </div>
      <div class="items" key={kind}>
        <p class="muted">{advice}</p>
        {draft.value[kind].map(({ id }, rank) => (
          <Foldable key={id} kind={kind} rank={rank} about={about(rules[kind][rank], rules)} />
        ))}
        <FaultAt owner={draft.value} field={kind} />
        <AddButton
          owner={draft.value}
          field={kind}
          label={add}
          values={fresh(draft.value[kind])}
          onAdded={({ id }) => (open.value = id)}
        />
      </div>
    </>
  );
}

function Foldable({ kind, rank, about }: { kind: Kind; rank: number; about: string }) {
  const { draft, open, fault } = useWorkshop();
  const [item, { Fields }] = [draft.value[kind][rank], KINDS[kind]];
  const [isOpen, isAtFault] = [open.value === item.id, fault.value?.trail[0]?.id === item.id];
  return (
    <div class={classes("item", isOpen ? "open" : isAtFault && "faulty")}>
      <div class="row">
        <button
          type="button"
          class="item-head"
          aria-expanded={isOpen}
          onClick={() => (open.value = isOpen ? undefined : item.id)}
        >
          <Icon name="fold" />
          <span>
            <b>{nameOfItem(item)}</b> {!isOpen && <small>{about}</small>}
          </span>
        </button>
        {isOpen && <Arranging owner={draft.value} field={kind} rank={rank} name={nameOfItem(item)} />}
      </div>
      {isOpen && (
        <div class="item-body">
          <Fields item={item} />
          <FaultAt owner={item} field="" />
        </div>
      )}
    </div>
  );
}
