// A form that waits for the server, shows its refusal until something is changed, and keeps what was typed.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Children, classes } from "../kit/controls";
import { Dialog, useClose } from "../kit/dialog";
import { Problem } from "../link/http";
import { createFaults, FormFault, FormFaults } from "./faults";

export type FormButton = {
  label: ComponentChildren;
  /** It may throw a `Problem`. */
  run: () => unknown;
  /** For buttons that change places. */
  key?: string;
  look?: string;
  staysOpen?: boolean;
  disabled?: boolean;
};

export type FormProps = Children & {
  /** The first is the primary one, and answers to Enter. */
  buttons: (FormButton | false | undefined)[];
  /** What to read before pressing a button. It stays in sight with them. */
  summary?: ComponentChildren;
  look?: string;
  /** A refusal to open on. */
  problem?: Problem;
  /** A refusal that a preview foresees. It shows without taking the focus. */
  foreseen?: Problem;
  /** From a problem's field to the `path` of one of this form's. */
  pathOf?: (field: string) => string;
  onDone?: () => void;
};

export function Form({ buttons, summary, look, problem, foreseen, pathOf = String, onDone, children }: FormProps) {
  const [faults] = useState(createFaults);
  const [isBusy, setBusy] = useState(false);
  const running = useRef(false);
  const offered = buttons.filter((button) => !!button);

  function show(found: Problem | undefined, takesFocus = false) {
    faults.current.value = found && { problem: found, path: pathOf(found.field), takesFocus };
  }

  useLayoutEffect(() => void (faults.current.peek()?.takesFocus || show(foreseen)), [foreseen]);
  useLayoutEffect(() => void (problem && show(problem, true)), [problem]);

  async function submit(form: HTMLFormElement, { run, staysOpen, disabled }: FormButton) {
    const mistake = form.querySelector(".fault");
    if (mistake || disabled || running.current) return mistake?.scrollIntoView({ block: "center" });
    setBusy((running.current = true));
    try {
      await run();
      show(undefined);
      if (!staysOpen) onDone?.();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      show(error, true);
    } finally {
      setBusy((running.current = false));
    }
  }

  return (
    <FormFaults.Provider value={faults}>
      <form
        class={look}
        noValidate
        aria-busy={isBusy || undefined}
        onInput={() => show(undefined)}
        onSubmit={(event) => {
          event.preventDefault();
          submit(event.currentTarget, offered[Number(event.submitter?.getAttribute("value") ?? 0)]);
        }}
      >
        {children}
        <div class="buttons">
          <FormFault />
          {summary}
          <div class="inline">
            {offered.map(({ key, label, look, disabled }, rank) => (
              <button
                key={key ?? rank}
                type="submit"
                value={rank}
                disabled={disabled}
                class={classes("button", look ?? (!rank && "primary"))}
              >
                {label}
              </button>
            ))}
          </div>
        </div>
      </form>
    </FormFaults.Provider>
  );
}

/** A phone's keyboard should rise only where something has to be typed. */
export function firstBlank(dialog: HTMLDialogElement) {
  const required = dialog.querySelectorAll<HTMLInputElement>("input[aria-required], textarea[aria-required]");
  return [...required].find(({ value }) => !value) ?? dialog.querySelector<HTMLElement>("[type=submit]");
}

export type FormDialogProps = FormProps & { title: string; focus?: typeof firstBlank };

/** A form in a dialog, which closes once the server has accepted it. */
export function FormDialog({ title, focus = firstBlank, onDone, ...form }: FormDialogProps) {
  const close = useClose();
  return (
    <Dialog title={title} focus={focus}>
      <Form {...form} onDone={() => (close(), onDone?.())} />
    </Dialog>
  );
}
