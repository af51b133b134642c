// What devices sign, as docs/audit.md specifies it. `journal/signatures.py` writes the same statements.

// Browsers withhold their own cryptography on plain HTTP, which a home network speaks.
import { getPublicKey, hashes, sign, verify } from "@noble/ed25519";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { isMap } from "../kit/json";
import { campaignId } from "../link/http";
import type { Entry, Signature, Witness } from "../protocol/entries";

hashes.sha512 = sha512;

export const PINNED_DIGITS = 32;

type Said = Pick<Signature, "digest" | "commitment" | "head" | "follows" | "resent">;

const hash = (text: string) => bytesToHex(sha256(utf8ToBytes(text)));

export const publicKey = (secret: string) => bytesToHex(getPublicKey(hexToBytes(secret)));
export const signed = (secret: string, statement: string) =>
  bytesToHex(sign(utf8ToBytes(statement), hexToBytes(secret)));
export const fingerprint = (key: string) =>
  bytesToHex(sha256(hexToBytes(key)))
    .match(/..../g)!
    .slice(0, 4)
    .join(" ");
export const seqIn = (pin: string) => parseInt(pin);

export const commandDigest = (salt: string, command: unknown) => hash(salt + canonical(command));

export function commandStatement(author: string, { id, type }: { id: string; type: string }, said: Said) {
  const past = [said.head, said.follows ?? "", said.resent ?? 0];
  return ["greffier-command-v1", campaignId, author, id, type, said.digest, said.commitment, ...past].join("\n");
}

export const witnessStatement = (request: string, { member, head, number }: Omit<Witness, "key" | "value">) =>
  ["greffier-witness-v1", campaignId, member, request, head, number].join("\n");

/** Whether each signature of an entry matches, among those whose key `isChecked`. */
export function signaturesMatch({ author, command, signature, witness }: Entry, isChecked = (_key: string) => true) {
  if (!signature) return !witness;
  const statement = commandStatement(author, command, signature);
  const matches = (by: Signature | Witness, said: string) => !isChecked(by.key) || isValid(by, said);
  return (
    matches(signature, statement) &&
    (!witness || matches(witness, witnessStatement(hash(`${statement}\n${signature.value}`), witness)))
  );
}

function isValid({ key, value }: Signature | Witness, statement: string) {
  try {
    return verify(hexToBytes(value), utf8ToBytes(statement), hexToBytes(key), { zip215: false });
  } catch {
    return false;
  }
}

/** `JSON.stringify` would put keys that are numbers first, and `sort` goes by UTF-16 and not by code point. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!isMap(value)) return JSON.stringify(value);
  const points = (key: string) => bytesToHex(utf8ToBytes(key));
  const keys = Object.keys(value).sort((a, b) => (points(a) < points(b) ? -1 : 1));
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join(",")}}`;
}
