// The name of a part. What refers to it follows once the field is left.

import { useLayoutEffect, useRef } from "preact/hooks";
import { Labelled } from "../../forms/inputs";
import type { Children } from "../../kit/controls";
import { idOf, type Part } from "../draft";
import type { Shape } from "../parts/shape";
import { followName, noteName } from "../renaming";
import { useWorkshop } from "../workshop";

type Props = Children & { label: string; path: string; part: Part; shape: Shape; siblings: Part[] };

export function NameField({ part, shape, siblings, children, ...field }: Props) {
  const [workshop, id] = [useWorkshop(), idOf(part)];
  const typed = workshop.newNames.value[id];

  function commit() {
    const name = workshop.newNames.value[id]?.name.trim();
    if (name === undefined) return;
    // Several may have one name, as a hero's Defence and a monster's do. Joining them renames nothing else.
    const joins = siblings.some((other) => other !== part && other.name === name && shape.mayShareName?.(part, other));
    if (!joins) return followName(workshop, id);
    workshop.set(part, { name, was: undefined });
    noteName(workshop, id, undefined);
  }

  // Closing the dialog with the Escape key takes the field away without its being left.
  const latest = useRef(commit);
  latest.current = commit;
  useLayoutEffect(() => () => latest.current(), []);

  return (
    <Labelled
      {...field}
      look="wide"
      control={(attributes) => (
        <input
          {...attributes}
          {...(typed?.refusal && { "aria-invalid": true, "aria-describedby": `${id}-refusal` })}
          data-naming={id}
          autocomplete="off"
          value={typed?.name ?? part.name}
          onInput={(event) => noteName(workshop, id, { name: event.currentTarget.value })}
          onBlur={commit}
          onKeyDown={({ key }) => key === "Enter" && commit()}
        />
      )}
    >
      {typed?.refusal && (
        <p class="error" role="alert" id={`${id}-refusal`}>
          {typed.refusal}
        </p>
      )}
      {children}
    </Labelled>
  );
}
