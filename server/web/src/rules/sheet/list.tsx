// One list of a sheet that is being filled in.

import { useRef, useState } from "preact/hooks";
import { useFault } from "../../forms/faults";
import { Button } from "../../kit/controls";
import { dig, type Json } from "../../kit/json";
import { alphabetical, t } from "../../kit/language";
import type { DefinedList } from "../../protocol/definitions";
import { NoMatch, useSearch } from "../search";
import { fieldsOf, Item, QUANTITY, TAKEN } from "./item";
import type { Filling } from "./stat";
import { holding, isSameName, partsFor, startingItem } from "./values";

type Props = Filling & { list: DefinedList; path: string; onChange: (sheet: Json) => void };

/** The items that a new sheet will be given. A number that a formula decides is the server's, if it has said. */
function stockOf({ rules, sheet, list, foreseen }: Props): Json {
  const items = partsFor(rules, sheet, list.items).map(({ name, only: _, stats = {}, ...others }) => {
    const known = (key: string, start: unknown) =>
      typeof start === "number" ? start : dig(foreseen, ["lists", list.name, name, "stats", key]);
    const numbers = Object.entries(stats).map(([key, start]) => [key, known(key, start)]);
    return [name, { ...others, stats: Object.fromEntries(numbers) }];
  });
  return Object.fromEntries(items);
}

export function ListFields(props: Props) {
  const { list, sheet, isNew, onChange } = props;
  const [own, stock]: Json[] = [dig(sheet, ["lists", list.name]) ?? {}, isNew ? stockOf(props) : {}];
  const [items, path] = [{ ...stock, ...own }, `${props.path}.lists.${list.name}`];
  const names = Object.keys(items);
  const [[open, setOpen], search, { note }] = [
    useState<string | undefined>(undefined),
    useSearch(list.name, names.length),
    useFault(path),
  ];
  const isTaken = (name: string) => names.some((other) => isSameName(other, name));
  // A renamed item keeps its row and its place, so that neither the focus nor a tap under way is lost.
  const firstNames = useRef(new Map<string, string>()).current;
  const keyOf = (name: string) => firstNames.get(name) ?? name;
  names.sort((one, other) => alphabetical(keyOf(one), keyOf(other)));
  const column = list.counted ? QUANTITY : fieldsOf(props).main?.name;
  const found = names.filter((name) => name === open || search.matches(name));

  /** `undefined` removes an item. */
  function write(changes: Json) {
    const kept = Object.entries({ ...own, ...changes }).filter(([, item]) => item);
    onChange(holding(sheet, "lists", list.name, Object.fromEntries(kept)));
  }

  function rename(name: string, other: string) {
    firstNames.set(other, keyOf(name)).set(name, `${name} ${firstNames.size}`);
    write({ [name]: undefined, [other]: items[name] });
    setOpen(other);
  }

  return (
    <details class="fold">
      <summary>
        <b>{list.name}</b> {names.length > 0 && <small>{names.length}</small>}
      </summary>
      <div class="rows" role="group" aria-label={list.name}>
        {search.box}
        {found.some((name) => name !== open) && column && (
          <small class="column" aria-hidden="true">
            {column}
          </small>
        )}
        <div class="held-items">
          {found.map((name) => (
            <Item
              key={keyOf(name)}
              {...props}
              {...{ name, isTaken }}
              path={`${path}.${name}`}
              item={items[name]}
              isStock={Object.hasOwn(stock, name)}
              isOpen={name === open}
              toggle={() => setOpen(name === open ? undefined : name)}
              onChange={(item) => write({ [name]: item })}
              rename={(other) => rename(name, other)}
            />
          ))}
        </div>
        {names.length > 0 && !found.length && <NoMatch />}
        <Adding list={list} isTaken={isTaken} add={(name) => (write({ [name]: startingItem(list) }), setOpen(name))} />
        {note}
      </div>
    </details>
  );
}

function Adding({
  list,
  isTaken,
  add,
}: {
  list: DefinedList;
  isTaken: (name: string) => boolean;
  add: (name: string) => void;
}) {
  const [[typed, setTyped], input] = [useState(""), useRef<HTMLInputElement>(null)];
  const name = typed.trim();
  function submit() {
    if (!name || isTaken(name)) return;
    add(name);
    setTyped("");
  }
  return (
    <>
      <div class="adding">
        <input
          ref={input}
          autocomplete="off"
          value={typed}
          aria-label={t(`Nouvel élément : ${list.name}`, `New item: ${list.name}`)}
          placeholder={t("Nom d’un nouvel élément", "Name of a new item")}
          onInput={(event) => setTyped(event.currentTarget.value)}
          // A name that is left there is meant to be saved with the rest.
          onBlur={submit}
          onKeyDown={(event) => event.key === "Enter" && (event.preventDefault(), submit())}
        />
        <Button icon="plus" onClick={() => (submit(), input.current!.focus())}>
          {t("Ajouter", "Add")}
        </Button>
      </div>
      {name && isTaken(name) && <p class="notice">{TAKEN}</p>}
    </>
  );
}
