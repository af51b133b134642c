// The fields of a command's arguments, with the rare ones folded away.

import { t } from "../kit/language";
import { gameOfCommand } from "../model/catalogue";
import type { FormField } from "../protocol/commands";
import { type Arguments, schemaOf } from "./arguments";
import "./commands.css";
import { Field, Folded, isSet } from "./Field";
import { GroupFields } from "./GroupFields";

export function ArgumentFields({ form, placeholders }: { form: Arguments; placeholders?: Record<string, string> }) {
  if (!form.resolved) return null;
  const { type, schema, arguments: fields } = form.resolved;
  const asked = fields.filter((field) => field.asked);
  const [usual, rare] = [asked.filter((field) => !field.rare && !field.line), asked.filter((field) => field.rare)];
  const draw = (field: FormField) => (
    <Field
      key={field.name}
      {...{ field, schema, form }}
      game={gameOfCommand(type)}
      path={field.name}
      placeholder={placeholders?.[field.name]}
      value={field.value}
      onChange={(value) => form.set(field, value)}
    />
  );
  return (
    <>
      <div class="fields">{usual.map(draw)}</div>
      {asked.map((field) => field.line && <GroupFields key={field.name} field={field} form={form} />)}
      {rare.length > 0 && (
        <Folded
          title={t("Autres options", "More options")}
          isInUse={rare.some((field) => isSet(field.value, schemaOf(field, schema)))}
        >
          {rare.map(draw)}
        </Folded>
      )}
    </>
  );
}
