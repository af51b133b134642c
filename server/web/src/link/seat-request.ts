// This device's request for a seat back. Its key outlives the tab, which a phone may close while its owner tells the code.

import { device, tab } from "../kit/storage";
import { api, campaignId, type Problem, randomId, tableUrl } from "./http";

export type Asked = { member: string; key: string };
export type Outcome =
  | { status: "waiting"; name: string; code: string }
  | { status: "accepted"; token: string }
  | { status: "refused" | "lapsed" };
export type Pending = Asked & { name: string; code: string };
export type FormerSeat = { member: string; name: string };

const [PATH, SHELF] = [`campaigns/${campaignId}/seat-requests`, `seat-request.${campaignId}`];

export const formerSeats = async (invite: string): Promise<FormerSeat[]> =>
  (await api(`campaigns/${campaignId}/seats`, { token: invite })).seats;

/** The key is kept before it is sent, so that a lost reply makes no second request. */
export async function askForSeat(invite: string, member: string): Promise<Pending | undefined> {
  const earlier: Asked | undefined = device.get(SHELF);
  if (earlier && earlier.member !== member && (await withdraw(earlier)).status === "accepted") return;
  const asked = earlier?.member === member ? earlier : { member, key: randomId() };
  device.set(SHELF, asked);
  const outcome = await send(PATH, asked, invite);
  if (outcome.status === "refused") return askForSeat(invite, member);
  return pendingIn(asked, outcome);
}

export const check = (asked: Asked) => send(`${PATH}/status`, asked);
export const withdraw = (asked: Asked) => send(`${PATH}/withdraw`, asked);

/** What an earlier page left waiting. If it was accepted since, this gives "entering". */
export async function resumeRequest(): Promise<Pending | "entering" | undefined> {
  const asked: Asked | undefined = device.get(SHELF);
  if (!asked) return undefined;
  const outcome = await check(asked).catch((problem: Problem) => {
    if (problem.status !== 404) throw problem;
    return void device.set(SHELF, undefined);
  });
  return outcome?.status === "accepted" ? "entering" : outcome && pendingIn(asked, outcome);
}

const pendingIn = (asked: Asked, outcome: Outcome) =>
  outcome.status === "waiting" ? { ...asked, name: outcome.name, code: outcome.code } : undefined;

/** It enters the table as soon as any reply has the token. */
async function send(path: string, { member, key }: Asked, token?: string): Promise<Outcome> {
  const outcome: Outcome = await api(path, { body: { member, key }, token });
  if (outcome.status !== "waiting" && device.get(SHELF)?.key === key) device.set(SHELF, undefined);
  if (outcome.status === "accepted") {
    tab.set("seat-regained", member);
    location.assign(tableUrl(campaignId, { token: outcome.token }));
  }
  return outcome;
}
