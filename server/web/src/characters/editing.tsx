// Editing a sheet, who plays a character, or a game's shared state.

import { useRef, useState } from "preact/hooks";
import { TextField } from "../forms/inputs";
import { SendingDialog, usePreview } from "../forms/previews";
import { filled, plain } from "../forms/schema";
import { SchemaFields } from "../forms/SchemaFields";
import { Closed, openDialog } from "../kit/dialog";
import { diff, dig, equal, type Json, leaves, merge, touched } from "../kit/json";
import { say, t } from "../kit/language";
import { Problem } from "../link/http";
import { send } from "../link/outbox";
import { commandOf, gameOf, labelOf } from "../model/catalogue";
import { need } from "../model/details";
import { isStaff, live } from "../model/table";
import type { Game } from "../protocol/games";
import type { Character } from "../protocol/state";
import { spell } from "../sheets/spell";
import { SheetFields } from "./sheet-fields";

const SAVE = t("Enregistrer", "Save");
const GONE = t("Ce personnage n’est plus en jeu.", "This character is no longer in play.");

export const openEditor = (id: string) => void openDialog(<InPlay id={id} Form={SheetEditor} />);
export const openSeating = (id: string) => void openDialog(<InPlay id={id} Form={Seating} />);
export const openSharedEditor = (game: Game) => void openDialog(<SharedEditor game={game} />);

type Props = { id: string; character: Character };

function InPlay({ id, Form }: { id: string; Form: typeof Seating }) {
  const [character, wasWhole] = [live.characters.value[id], useRef(false)];
  need(id);
  if (!character) return <Closed because={GONE} />;
  // In a crowd it may have come without its sheet, which the form must start from.
  wasWhole.current ||= !character.brief;
  return wasWhole.current ? <Form id={id} character={character} /> : null;
}

/** A form's value, and the merge patch of what has been changed in it. */
function useEdited(start: () => Json) {
  const [initial] = useState(start);
  const [value, onChange] = useState(initial);
  return { value, onChange, patch: diff(initial, value) };
}

/** Sends only what was changed, and only if nobody else has changed it since. */
function SheetEditor({ id, character: { name, system, sheet = {} } }: Props) {
  const game = gameOf(system);
  const { patch, ...edited } = useEdited(() => (game.defined_by ? sheet : filled(game.sheet, sheet, game)));
  const [reason, setReason] = useState<string | undefined>(undefined);
  const seen = useRef(sheet);
  const order = { type: "character.edit", args: { character: id, patch } };
  const foresight = usePreview(order);

  async function save() {
    if (!Object.keys(patch).length) return;
    try {
      await send({ ...order, args: { ...order.args, expected: touched(seen.current, patch), reason } });
    } catch (error) {
      if (error instanceof Problem && error.code === "edit_conflict") error.message += ` ${catchUp()}`;
      throw error;
    }
  }

  /** Once told the new values, the user may save over them. */
  function catchUp() {
    const now = live.characters.value[id]?.sheet ?? {};
    const moved = leaves(patch).filter((steps) => !equal(dig(seen.current, steps), dig(now, steps)));
    seen.current = now;
    const values = moved.map((steps) => `${labelOf(steps.at(-1)!, game)} = ${spell(dig(now, steps), game)}`).join(", ");
    return t(`${values}. Enregistrez de nouveau pour garder la vôtre.`, `${values}. Save again to keep yours.`);
  }

  const foreseen = merge(sheet, foresight.preview?.patch?.characters?.[id]?.sheet ?? {});
  return (
    <SendingDialog title={name} order={order} label={SAVE} run={save} foresight={foresight}>
      <SheetFields game={game} schema={game.sheet} path="patch" foreseen={foreseen} isInPlay {...edited} />
      <TextField label={labelOf("reason")} path="reason" value={reason} onChange={setReason} />
    </SendingDialog>
  );
}

function Seating({ id, character }: Props) {
  const { caption, args, gm_args } = commandOf("character.update");
  const { patch, ...edited } = useEdited(() => filled(args, character));
  const order = { type: "character.update", args: { character: id, ...patch } };
  return (
    <SendingDialog
      title={isStaff() ? say(caption) : t("Renommer", "Rename")}
      order={order}
      label={SAVE}
      run={() => Object.keys(patch).length && send(order)}
    >
      <SchemaFields
        schema={args}
        only={(name) => name !== "character" && (isStaff() || !gm_args.includes(name))}
        {...edited}
      />
    </SendingDialog>
  );
}

/** Its plain values; the rest changes through the game's own commands. */
function SharedEditor({ game }: { game: Game }) {
  const { patch, ...edited } = useEdited(() => filled(game.shared, live.systems.value[game.key], game));
  const [reason, setReason] = useState<string | undefined>(undefined);
  const isPlain = (name: string) =>
    !["array", "object"].includes(plain(game.shared.properties[name], game.shared.$defs).type);
  const order = { type: "shared.edit", args: { system: game.key, patch, reason } };
  return (
    <SendingDialog title={say(commandOf("shared.edit").caption)} order={order} label={SAVE}>
      <p class="muted">{say(game.title)}</p>
      <SchemaFields game={game} schema={game.shared} path="patch" only={isPlain} {...edited} />
      <TextField label={labelOf("reason")} path="reason" value={reason} onChange={setReason} />
    </SendingDialog>
  );
}
