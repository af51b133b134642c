// What changed for a member while they were away.

import type { Moved } from "./changes";
import type { Entry } from "./entries";
import type { Move } from "./moves";
import type { Quoted } from "./quotes";

export type DigestLine = Quoted & { status?: Entry["status"] };

export type DigestDecision = DigestLine & { entries: DigestLine[]; more?: true };

export type Digest = {
  after: number;
  sheets: { character: string; name: string; changes: Moved[]; more?: true }[];
  amendments: DigestDecision[];
  rulings: DigestDecision[];
  duels: { id: string; status: string; text: string; entries: DigestLine[]; more?: true }[];
  moves: Move[];
  more: boolean;
};
