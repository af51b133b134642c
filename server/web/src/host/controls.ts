// What the host's machine says of itself, and the way to its controls.

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { t } from "../kit/language";
import { tab } from "../kit/storage";
import { api, type Call, Problem } from "../link/http";

export type Online = {
  state: "missing" | "off" | "connecting" | "online" | "dropped";
  address?: string | null;
  cause?: string | null;
  has_moved?: boolean;
  /** While cloudflared is missing: its installer, and a command that does the same. */
  file?: string;
  command?: string;
};
export type Bot = {
  state: "missing" | "off" | "starting" | "on" | "refused" | "failed";
  has_token: boolean;
  name?: string;
  invite?: string;
  cause?: string;
};
export type Restored = {
  campaigns?: {
    name: string;
    entries: number;
    lost: number | null;
    has_no_links: boolean;
    has_earlier_links: boolean;
  }[];
  failure?: string | null;
};
export type Hosting = {
  controls: string;
  local_url: string;
  public_url: string | null;
  fixed_address: string | null;
  can_fix_address: boolean;
  lan: { is_on: boolean; can_change: boolean; urls: string[]; cause: string | null };
  online: Online;
  bot: Bot;
  restored: Restored | null;
  mended_at_start: Restored | null;
};

const POLL_MS = { changing: 400, steady: 2000 };

export const hosting = signal<Hosting | undefined>(undefined);
/** It has stopped answering. */
export const isAway = signal(false);
/** Whether this page reaches the controls. One that is on loopback may still have a container in between. */
export const isAtTheHost = signal(false);

const isOnLoopback = ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
const answers = (address: string) =>
  fetch(`${address}/healthz`).then(
    ({ ok }) => ok,
    () => false,
  );

const key = (): string => tab.get("admin");
const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export async function readHosting() {
  try {
    const found: Hosting = await api("host", { token: key() });
    if (isOnLoopback && !isAtTheHost.peek() && found.controls !== hosting.peek()?.controls)
      isAtTheHost.value = await answers(found.controls);
    if (JSON.stringify(found) !== JSON.stringify(hosting.peek())) hosting.value = found;
    isAway.value = false;
    return found;
  } catch (problem) {
    isAway.value = (problem as Problem).inconclusive;
    throw problem;
  }
}

let watchers = 0;
let isPolling = false;

async function poll() {
  isPolling = true;
  while (watchers) {
    const found = await readHosting().catch((problem: Problem) => problem);
    // A key that is refused stays so, and each try counts as a wrong one.
    if (found instanceof Problem && !found.inconclusive) break;
    const isChanging =
      found instanceof Problem || found.online.state === "connecting" || found.bot.state === "starting";
    await pause(isChanging && !document.hidden ? POLL_MS.changing : POLL_MS.steady);
  }
  isPolling = false;
}

/** Kept up to date while the component shows. */
export function useHosting() {
  useEffect(() => {
    watchers++;
    if (!isPolling) poll();
    return () => void watchers--;
  }, []);
  return hosting.value;
}

/** The controls move each time that the server starts. */
export async function control(path: string, call: Call = {}) {
  const { controls } = await readHosting();
  return api(`host/${path}`, { ...call, token: key(), base: controls }).catch((problem: Problem) => {
    if (problem.status) throw problem;
    const detail = t(
      "Les commandes ne répondent pas. Cette page doit être ouverte sur l’ordinateur qui héberge Greffier.",
      "The controls do not answer. This page must be open on the computer that hosts Greffier.",
    );
    throw new Problem({ detail });
  });
}

export async function change(path: string, call: Call) {
  hosting.value = await control(path, call);
}

/** For what makes the server stop and start again. */
export async function changeAndWait(path: string, body: object) {
  const before: Hosting = await control(path, { body });
  do await pause(POLL_MS.changing / 2);
  while (((await readHosting().catch(() => before)) as Hosting).controls === before.controls);
}
