// An item of a sheet's list. It takes a line, with its main number, until it is unfolded.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Mistake, useFault } from "../../forms/faults";
import { asNumber, Labelled, NumberField, signalInput, useTyped } from "../../forms/inputs";
import { Button, classes } from "../../kit/controls";
import { Icon } from "../../kit/icons";
import type { Json } from "../../kit/json";
import { t } from "../../kit/language";
import type { DefinedList, DefinedStat } from "../../protocol/definitions";
import { blankOf, type Filling, StatField } from "./stat";
import { held, holding, isSameName, isWritten, partsFor } from "./values";

export const QUANTITY = t("Quantité", "Quantity");
export const TAKEN = t("Ce nom est déjà dans la liste.", "That name is already in the list.");

type ItemProps = Filling & {
  list: DefinedList;
  path: string;
  name: string;
  item: Json;
  /** The server adds it to a new sheet whatever the form says, so it is renamed or removed only later. */
  isStock: boolean;
  isOpen: boolean;
  toggle: () => void;
  isTaken: (name: string) => boolean;
  onChange: (item?: Json) => void;
  rename: (name: string) => void;
};

/** What a starting item says of a value comes before that value's default. */
function startingAt(stat: DefinedStat, given?: DefinedStat["default"]): DefinedStat {
  if (given === undefined) return stat;
  return !stat.type && typeof given === "string"
    ? { ...stat, start: given }
    : { ...stat, default: given, start: undefined };
}

/** `main` is the number on an item's own line, where that is not its quantity. */
export function fieldsOf({ rules, sheet, list }: Filling & { list: DefinedList }, stock?: Json) {
  const stats = partsFor(rules, sheet, list.stats)
    .filter((stat) => isWritten(stat) && !stat.hidden)
    .map((stat) => startingAt(stat, held(stock, stat)));
  return { stats, main: list.counted ? undefined : stats.find(({ type }) => !type) };
}

export function Item(props: ItemProps) {
  const { list, name, item, path, isStock, isOpen, toggle, onChange } = props;
  const stock = isStock ? partsFor(props.rules, props.sheet, list.items).find((each) => each.name === name) : undefined;
  const { stats, main } = fieldsOf(props, stock);
  const [{ note }, box] = [useFault(path), useRef<HTMLDivElement>(null)];
  const number = useTyped<unknown>(
    main ? held(item, main) : item.quantity,
    (value) => onChange(main ? holding(item, "stats", main.name, value) : { ...item, quantity: value }),
    asNumber,
  );
  const others = stats
    .filter((stat) => stat !== main && held(item, stat))
    .map((stat) =>
      stat.type === "flag" ? stat.name : stat.type ? held(item, stat) : `${stat.name} ${held(item, stat)}`,
    );

  useLayoutEffect(() => void (isOpen && box.current!.scrollIntoView({ block: "nearest" })), [isOpen]);

  return (
    <div class={classes("held-item", isOpen && "open")} ref={box}>
      <div class="held-line">
        <button type="button" aria-expanded={isOpen} onClick={toggle}>
          <Icon name="fold" />
          <span>
            {name} {!isOpen && <small>{others.join(" · ")}</small>}
          </span>
        </button>
        {!isOpen && (main || list.counted) && (
          <input
            {...number}
            inputMode={main && (main.min ?? -1) < 0 ? "text" : "numeric"}
            autocomplete="off"
            aria-label={t(`${name} : ${main?.name ?? QUANTITY}`, `${name}: ${main?.name ?? QUANTITY}`)}
            placeholder={main ? blankOf(main, props.isNew) : "1"}
          />
        )}
      </div>
      {isOpen && (
        <div class="fields">
          {!isStock && <Renaming {...props} />}
          {list.counted && (
            <NumberField
              label={QUANTITY}
              path={`${path}.quantity`}
              minimum={0}
              value={item.quantity ?? 1}
              onChange={(quantity) => onChange({ ...item, quantity: quantity ?? "" })}
            />
          )}
          {stats.map((stat) => (
            <StatField key={stat.name} {...props} stat={stat} values={item} />
          ))}
          {!isStock && (
            <div class="wide">
              <Button icon="bin" look="quiet" onClick={({ currentTarget }) => (signalInput(currentTarget), onChange())}>
                {t(`Retirer : ${name}`, `Remove: ${name}`)}
              </Button>
            </div>
          )}
        </div>
      )}
      {note}
    </div>
  );
}

/** The name is the item's key, so it changes only once the field is left. */
function Renaming({ name, isTaken, rename }: ItemProps) {
  const [typed, setTyped] = useState(name);
  const wanted = typed.trim();
  const isRefused = !isSameName(wanted, name) && isTaken(wanted);
  const commit = () => (!wanted ? setTyped(name) : wanted !== name && !isRefused && rename(wanted));
  return (
    <Labelled
      label={t("Nom", "Name")}
      look="wide"
      control={(attributes) => (
        <input
          {...attributes}
          autocomplete="off"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onChange={commit}
          onKeyDown={(event) => event.key === "Enter" && (event.preventDefault(), commit())}
        />
      )}
    >
      {isRefused && <Mistake>{TAKEN}</Mistake>}
    </Labelled>
  );
}
