// Code that the first screen does not need, fetched when it is first used.

import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { t } from "./language";
import { toast } from "./notices";

const UNREACHABLE = t(
  "Cette partie de la table n’a pas pu être chargée. Rechargez la page une fois la liaison rétablie.",
  "This part of the table could not be loaded. Reload the page once the link is back.",
);

/** `later(() => import("./duel"), "openDuel")` is that function, and gives a promise. */
export function later<Name extends string, Args extends unknown[]>(
  load: () => Promise<Record<NoInfer<Name>, (...args: Args) => unknown>>,
  name: Name,
) {
  return (...args: Args): Promise<unknown> =>
    load().then(
      (module) => module[name](...args),
      () => toast(UNREACHABLE),
    );
}

/** `lazy(() => import("./desk"), "Desk")` is that component, which draws nothing until it has come. */
export function lazy<Name extends string, Props extends object>(
  load: () => Promise<Record<NoInfer<Name>, ComponentType<Props>>>,
  name: Name,
) {
  const Unreachable = () => <p class="notice">{UNREACHABLE}</p>;
  const loaded = signal<ComponentType<Props> | undefined>(undefined);
  return (props: Props) => {
    useLayoutEffect(() => {
      load().then(
        (module) => (loaded.value = module[name]),
        () => (loaded.value = Unreachable),
      );
    }, []);
    const Loaded = loaded.value;
    return Loaded ? <Loaded {...props} /> : null;
  };
}
