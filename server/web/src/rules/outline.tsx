// The outline of a draft. Each part shows as its sentence, and only those that are unfolded draw their fields.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useFault } from "../forms/faults";
import { Button, type Children, classes } from "../kit/controls";
import { Icon } from "../kit/icons";
import { t } from "../kit/language";
import { AddButton, Arranging, type Listed, type PartsField, partsOf, Placing } from "./arranging";
import { Cautions, cautionsAt, FieldControl, pathOf, valueOf } from "./controls/field";
import { Digest, Figure } from "./digest";
import { idOf, type Part } from "./draft";
import { CHAPTERS, chapterOf } from "./parts/chapters";
import { type Field, inherited, placeOfAction, type Shape, type Spot } from "./parts/shape";
import { NoMatch, useSearch } from "./search";
import { glimpseOf, Sentence } from "./sentence";
import { useWorkshop } from "./workshop";

const isWithin = (path: string | undefined, outer: string) => `${path}.`.startsWith(`${outer}.`);

export function Outline() {
  const { draft, told, chapter, fault } = useWorkshop();
  const { game } = draft.value;
  const root: Spot = { game, part: game, trail: [], path: [], told: told.value };
  const count = (fields: Field[]) =>
    fields.flatMap((field) => (field.control === "parts" && valueOf(root, field)) || []).length;
  return (
    <>
      <div class="chapters">
        {CHAPTERS.map(({ title, fields }, rank) => (
          <Button
            look={fault.value && chapterOf(fault.value.field) === rank && "faulty"}
            aria-pressed={rank === chapter.value}
            onClick={({ currentTarget }) => ((chapter.value = rank), currentTarget.closest("dialog")!.scrollTo(0, 0))}
          >
            {title} <small>{count(fields)}</small>
          </Button>
        ))}
      </div>
      {CHAPTERS[chapter.value].fields.map((field) =>
        field.control === "parts" ? (
          <Parts key={field.key} owner={root} field={field} />
        ) : (
          <FieldControl key={field.key} spot={root} field={field} />
        ),
      )}
    </>
  );
}

function Parts(listed: Listed) {
  const [{ owner, field }, parts, { open, fault }] = [listed, partsOf(listed), useWorkshop()];
  const path = pathOf(owner, field);
  const [{ note }, search] = [useFault(path), useSearch(field.label, parts.length)];
  const isKept = (part: Part, rank: number) =>
    open.value.includes(idOf(part)) || isWithin(fault.value?.field, `${path}.${rank}`);
  const ranks = [...parts.keys()].filter((rank) => search.matches(parts[rank].name ?? "") || isKept(parts[rank], rank));
  const Heading = owner.path.length ? "h4" : "h3";
  return (
    <div class={classes("items", !owner.path.length && "outermost")} role="group" aria-label={field.label}>
      <div class="items-head">
        <Heading>{field.label}</Heading> {field.advice && <small>{field.advice}</small>}
      </div>
      {search.box}
      {ranks.map((rank) => (
        <Row key={idOf(parts[rank])} {...listed} rank={rank} />
      ))}
      {parts.length > 0 && !ranks.length && <NoMatch />}
      {note}
      <AddButton {...listed} />
    </div>
  );
}

function Row({ rank, ...listed }: Listed & { rank: number }) {
  const [workshop, { owner, field }, siblings] = [useWorkshop(), listed, partsOf(listed)];
  const part = siblings[rank];
  const spot = { ...owner, part, trail: [...owner.trail, part], path: [...owner.path, field.key, rank] };
  const [id, path, head] = [idOf(part), spot.path.join("."), useRef<HTMLButtonElement>(null)];
  const [isOpen, { note }] = [workshop.open.value.includes(id), useFault(path)];
  const name = workshop.newNames.value[id]?.name.trim() || part.name;
  const isFaulty = isWithin(workshop.fault.value?.field, path) || workshop.newNames.value[id]?.refusal;
  const cautions = cautionsAt(spot, (other) => (isOpen ? other === path : isWithin(other, path)));
  const text = workshop.sentences.value[id] ?? glimpseOf(part);

  // Its fields come into sight, and so does its head, which folding the part above may have carried away.
  useLayoutEffect(() => {
    if (workshop.open.value.at(-1) !== id) return;
    for (const box of [head.current!.closest(".item")!, head.current!]) box.scrollIntoView({ block: "nearest" });
  }, [isOpen]);

  const look = field.key === "outcomes" && (part.success ? "outcome won" : "outcome");
  return (
    <div class={classes("item", look, isOpen ? "open" : isFaulty && "faulty")} data-part={id}>
      <div class="item-top">
        <button
          type="button"
          class="item-head"
          ref={head}
          aria-expanded={isOpen}
          onClick={() => (workshop.open.value = (isOpen ? owner.trail : spot.trail).map(idOf))}
        >
          <Icon name="fold" />
          <span>
            <Sentence name={name} text={text || (name ? "" : field.shape.noun)} />
            <Figure spot={spot} />
            {!isOpen && spot.path[0] !== "lists" && (owner.path.length > 0 || field.key !== "tests") && (
              <Digest spot={spot} />
            )}
          </span>
        </button>
        {isOpen && <Arranging {...listed} rank={rank} name={name ?? field.shape.noun} />}
      </div>
      {isOpen ? (
        <div class="item-body">
          <Cautions texts={cautions} />
          <Body spot={spot} shape={field.shape} siblings={siblings}>
            {field.shape.endsWithOtherwise && <Placing {...listed} rank={rank} />}
          </Body>
          {note}
        </div>
      ) : (
        <>
          <Cautions texts={cautions} />
          {note}
        </>
      )}
    </div>
  );
}

function Body({ spot, shape, siblings, children }: Children & { spot: Spot; shape: Shape; siblings: Part[] }) {
  const fault = useWorkshop().fault.value;
  const isHeld = (field: Field) => {
    const value = valueOf(spot, field);
    return value !== undefined && !(Array.isArray(value) && !value.length);
  };
  const isBlamed = (field: Field) => isWithin(fault?.field, pathOf(spot, field));
  const all = shape.fields(spot).filter((field) => field.applies !== false || isHeld(field));
  // A rare field does not change places while it is being filled in or emptied.
  const [usual] = useState(() =>
    all.filter((field) => isHeld(field) && valueOf(spot, field) !== 0).map(({ key }) => key),
  );
  const [showsRare, setShowsRare] = useState(false);
  const plain = all.filter(({ control }) => control !== "parts");
  const rare = plain.filter((field) => field.rare && !usual.includes(field.key));
  const lists = all.filter((field): field is PartsField => field.control === "parts");
  const isListed = (field: Field) => isHeld(field) || isBlamed(field);
  const isUnfolded = showsRare || rare.some(isBlamed);
  const controls = (fields: Field[]) => (
    <div class="fields">
      {fields.map((field) => (
        <FieldControl
          key={`${field.within}.${field.control === "variant" ? field.label : field.key}`}
          {...{ spot, field, shape, siblings }}
        />
      ))}
    </div>
  );
  return (
    <>
      {controls(plain.filter((field) => !rare.includes(field)))}
      {children}
      {rare.length > 0 && (
        <details open={isUnfolded} onToggle={(event) => setShowsRare(event.currentTarget.open)}>
          <summary>{t("Autres réglages", "More settings")}</summary>
          {isUnfolded && controls(rare)}
        </details>
      )}
      {spot.part.like && <Inherited spot={spot} />}
      {lists.filter(isListed).map((field) => (
        <Parts key={field.key} owner={spot} field={field} />
      ))}
      <div class="inline additions">
        {lists
          .filter((field) => !isListed(field))
          .map((field) => (
            <AddButton key={field.key} owner={spot} field={field} />
          ))}
      </div>
    </>
  );
}

/** The outcomes that an action takes over, and the way to the rest. */
function Inherited({ spot }: { spot: Spot }) {
  const [{ goTo }, { like, outcomes: own }] = [useWorkshop(), spot.part];
  const outcomes = inherited(spot.game, { like }, "outcomes")
    ?.map(({ name }: Part) => name)
    .join(", ");
  return (
    <div class="inline">
      {outcomes && (
        <small>
          {own?.length
            ? t(
                `Ses propres issues remplacent celles de « ${like} » : ${outcomes}.`,
                `Its own outcomes replace those of “${like}”: ${outcomes}.`,
              )
            : t(
                `Issues reprises : ${outcomes}. En ajouter une ici les remplace toutes.`,
                `Outcomes taken over: ${outcomes}. Adding one here replaces them all.`,
              )}
        </small>
      )}
      <Button icon="log" look="quiet" onClick={() => goTo(placeOfAction(spot, like))}>
        {t(`Voir les règles reprises de « ${like} »`, `See the rules taken over from “${like}”`)}
      </Button>
    </div>
  );
}
