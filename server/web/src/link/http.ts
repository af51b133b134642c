// The public HTTP API. Every failure becomes a `Problem` in the reader's language.

import type { Json } from "../kit/json";
import { language, t } from "../kit/language";

const PATIENCE_MS = 20_000;

export const campaignId = location.pathname.match(/\/c\/([^/]+)$/)?.[1] ?? "";
export const root = new URL(campaignId ? ".." : ".", location.href);

export function tableUrl(campaign: string, fragment?: Record<string, string>) {
  return new URL(`c/${campaign}${fragment ? `#${new URLSearchParams(fragment)}` : ""}`, root).href;
}

/** A pasted link to a seat or an invite. It may be of another address of this server, so only its end is followed. */
export function tableIn(link = "") {
  const found = link.trim().match(/\/c\/([^/?#]+)[^#]*#(.*\b(?:token|invite)=.+)$/);
  return found && { campaign: found[1], url: `${tableUrl(found[1])}#${found[2]}` };
}

export class Problem extends Error {
  /** 0 if no answer came. */
  readonly status: number;
  readonly code: string;
  readonly field: string;
  readonly commitment: string;
  readonly questions: Json[];
  /** The token is that of a member who was removed or has left. */
  readonly removed: boolean;

  constructor({ detail, status = 0, code = "", field = "", commitment = "", questions = [], removed = false }: Json) {
    super(detail);
    this.status = status;
    this.code = code;
    this.field = field;
    this.commitment = commitment;
    this.questions = questions;
    this.removed = removed;
  }

  /** Whether the server may yet have done what was asked. */
  get inconclusive() {
    return this.status === 0 || this.status > 500;
  }
}

const unreachable = (status = 0) =>
  new Problem({ status, detail: t("Le serveur ne répond pas.", "The server does not answer.") });

export type Call = {
  token?: string;
  query?: Json;
  body?: Json | Blob;
  key?: string;
  read?: "text" | "blob";
  method?: "DELETE";
  /** It may take more than the usual patience. */
  isLong?: boolean;
  /** The server's address, if it is not this page's. */
  base?: string;
};

/** A GET, or with a body a POST. */
export async function api(path: string, call: Call = {}): Promise<any> {
  const { token, query = {}, body, key, read, method, isLong, base = root } = call;
  const url = new URL(`api/v1/${path}`, base);
  url.searchParams.set("lang", language);
  for (const [name, value] of Object.entries(query)) {
    if (Array.isArray(value)) for (const item of value) url.searchParams.append(name, item);
    else if (value !== undefined && value !== "") url.searchParams.set(name, value);
  }
  const isFile = body instanceof Blob;
  try {
    const response = await fetch(url.href, {
      method: method ?? (body ? "POST" : "GET"),
      body: isFile ? body : JSON.stringify(body),
      headers: {
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(key && { "Idempotency-Key": key }),
        ...(body && !isFile && { "Content-Type": "application/json" }),
      },
      signal: isLong || isFile || read === "blob" || method ? null : patience(),
    });
    if (response.ok) return await response[read ?? "json"]();
    const document = await response.json().catch(() => null);
    throw document?.detail ? new Problem(document) : unreachable(response.status);
  } catch (error) {
    throw error instanceof Problem ? error : unreachable();
  }
}

/** Not `AbortSignal.timeout`, which iOS 15 lacks. */
function patience() {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), PATIENCE_MS);
  return controller.signal;
}

/** Not `crypto.randomUUID`, which browsers withhold on plain HTTP. */
export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
