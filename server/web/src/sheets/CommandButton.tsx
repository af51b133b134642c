// A button that opens a command's form.

import { openCommand } from "../commands/open";
import { Button } from "../kit/controls";
import type { Json } from "../kit/json";
import { say } from "../kit/language";
import { commandOf } from "../model/catalogue";

export const CommandButton = ({ type, args = {}, look }: { type: string; args?: Json; look?: string }) => (
  <Button look={look} onClick={() => openCommand({ type, args })}>
    {say(commandOf(type).caption)}
  </Button>
);
