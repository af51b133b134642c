// Showing the server's refusal beside the field at fault.

import { type ReadonlySignal, type Signal, computed, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Children } from "../kit/controls";
import { useUniqueId } from "../kit/ids";
import { typeset } from "../kit/language";
import type { Problem } from "../link/http";
import { inWords, withoutPath } from "../model/refusals";

/** `path` is the problem's field in the form's own terms. One that was not asked for leaves the focus alone. */
type Fault = { problem: Problem; path: string; takesFocus: boolean };

type Faults = {
  current: Signal<Fault | undefined>;
  /** The paths of the fields in sight. */
  paths: Signal<string[]>;
  /** The deepest of them on the fault's path. */
  blamed: ReadonlySignal<string | undefined>;
};

export function createFaults(): Faults {
  const [current, paths] = [signal<Fault | undefined>(undefined), signal<string[]>([])];
  const blamed = computed(() => {
    const fault = current.value;
    return (
      fault &&
      paths.value.filter((path) => `${fault.path}.`.startsWith(`${path}.`)).sort((a, b) => b.length - a.length)[0]
    );
  });
  return { current, paths, blamed };
}

export const FormFaults = createContext(createFaults());

/** For a field or a group of fields: `note` goes last in its box, and `aria` on its control. */
export function useFault(path?: string) {
  const { current, paths, blamed } = useContext(FormFaults);
  const id = useUniqueId();
  const fault = useMemo(
    () => computed(() => (path && blamed.value === path ? current.value : undefined)),
    [path],
  ).value;

  useLayoutEffect(() => {
    if (!path) return;
    paths.value = [...paths.peek(), path];
    return () => {
      const rank = paths.peek().indexOf(path);
      paths.value = paths.peek().filter((_, other) => other !== rank);
    };
  }, [path]);

  return {
    note: fault && <Note id={id} fault={fault} />,
    aria: fault ? { "aria-invalid": true, "aria-describedby": id } : {},
  };
}

function Note({ id, fault }: { id: string; fault: Fault }) {
  const element = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => {
    const note = element.current!;
    note.closest("details")?.setAttribute("open", "");
    if (!fault.takesFocus) return;
    note.parentElement?.querySelector<HTMLElement>("input, select, textarea")?.focus();
    note.scrollIntoView({ block: "center" });
  }, [fault]);
  return (
    <p class="error" role="alert" id={id} ref={element}>
      {typeset(withoutPath(fault.problem))}
    </p>
  );
}

/** A refusal that no field in sight is to blame for. */
export function FormFault() {
  const { current, blamed } = useContext(FormFaults);
  const fault = blamed.value === undefined && current.value;
  return fault ? (
    <p class="error" role="alert">
      {typeset(inWords(fault.problem))}
    </p>
  ) : null;
}

/** A mistake that the form sees for itself. Nothing is sent while one shows. */
export const Mistake = ({ children }: Children) => (
  <p class="error fault" role="alert">
    {children}
  </p>
);
