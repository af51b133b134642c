// The top of a sheet or of a card, and the button by which a player takes an offered character.

import { openEditor } from "../characters/open";
import { sendAtOnce } from "../commands/open";
import { ReviewBadge } from "../forum/Review";
import { Button, type Children, IconButton } from "../kit/controls";
import { say, t, typeset } from "../kit/language";
import { commandOf } from "../model/catalogue";
import { characterOf, controls, findName, isStaff, mayAct, mayEditSheets } from "../model/table";
import { Seal } from "./Seal";
import { SecrecyBadges } from "./Secrecy";

type Props = Children & { id: string; subtitle?: string; isWhole?: boolean };

/** Its children are the title. */
export function Heading({ id, subtitle, isWhole, children }: Props) {
  const character = characterOf(id);
  if (!character) return null;
  const { name, sheet, owner, hidden, offered, offstage, alias } = character;
  const player = offered ? t("à prendre", "up for taking") : (findName(owner ?? "") ?? t("PNJ", "NPC"));
  const edit = t(`Modifier la fiche : ${name}`, `Edit the sheet: ${name}`);
  const mayEdit = sheet && controls(id) && mayEditSheets();
  return (
    <header>
      <Seal name={name} />
      <div>
        {children}
        <p class="muted">
          {subtitle && `${typeset(subtitle)} · `}
          {player} <SecrecyBadges hidden={hidden} offstage={offstage} alias={alias} />
          <ReviewBadge id={id} />
        </p>
      </div>
      {mayEdit && !isWhole && <IconButton icon="quill" label={edit} onClick={() => openEditor(id)} />}
      {mayEdit && isWhole && (
        <Button look="quiet captioned" icon="quill" aria-label={edit} onClick={() => openEditor(id)}>
          {t("Modifier", "Edit")}
        </Button>
      )}
    </header>
  );
}

export function ClaimButton({ id }: { id: string }) {
  if (!characterOf(id)?.offered || !mayAct() || isStaff()) return null;
  const label = say(commandOf("character.claim").caption);
  return (
    <Button look="primary" onClick={() => sendAtOnce({ type: "character.claim", args: { character: id } }, label)}>
      {label}
    </Button>
  );
}
