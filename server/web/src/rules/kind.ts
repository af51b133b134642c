// What the editor needs to know of one list of a definition.

import type { ComponentType } from "preact";
import type { Json } from "../kit/json";
import type { Definition } from "../protocol/definitions";
import type { Item } from "./draft";

export type KindOfItem<Defined = any> = {
  title: string;
  advice: string;
  /** The caption of its button. */
  add: string;
  /** What a new item starts with. */
  fresh: (list: Item[]) => Json;
  /** The line under the name of a folded item. */
  about: (defined: Defined, rules: Definition) => string;
  Fields: ComponentType<{ item: Item }>;
};
