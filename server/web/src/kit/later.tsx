// Code that the first screen does not need, fetched when it is first used.

import { signal } from "@preact/signals";
import type { ComponentChildren, ComponentType } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { t } from "./language";
import { toast } from "./notices";

const UNREACHABLE = t(
  "Cette partie de la table n’a pas pu être chargée. Rechargez la page une fois la liaison rétablie.",
  "This part of the table could not be loaded. Reload the page once the link is back.",
);

/** `later(() => import("./duel"), "openDuel")` is that function, and gives a promise. */
export function later<Name extends string, Module extends Record<Name, (...args: any[]) => unknown>>(
  load: () => Promise<Module>,
  name: Name,
) {
  let isLoading = false;
  return async (...args: Parameters<Module[Name]>): Promise<unknown> => {
    // Someone who taps again while it is on its way wants it once.
    if (isLoading) return;
    isLoading = true;
    const module = await load().catch(() => undefined);
    isLoading = false;
    return module ? module[name](...args) : toast(UNREACHABLE);
  };
}

/** `lazy(() => import("./desk"), "Desk")` is that component, which draws nothing until it has come. */
export function lazy<Name extends string, Module extends Record<Name, (props: any) => ComponentChildren>>(
  load: () => Promise<Module>,
  name: Name,
) {
  type Props = Module[Name] extends (props: infer Own) => unknown ? Own & object : never;
  const Unreachable = () => <p class="notice">{UNREACHABLE}</p>;
  const loaded = signal<ComponentType<any> | undefined>(undefined);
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
