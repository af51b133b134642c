// A list of things to open, each with a line that says what it is for.

import "../css/backstage.css";
import { FormDialog } from "../forms/form";
import { type Children, classes } from "../kit/controls";
import { openDialog } from "../kit/dialog";
import { Icon } from "../kit/icons";
import { useUniqueId } from "../kit/ids";
import { t } from "../kit/language";

export const Settings = ({ children }: Children) => <ul class="list settings">{children}</ul>;

type Props = { label: string; hint?: string; isGrave?: boolean; onClick: () => unknown };

export function Setting({ label, hint, isGrave, onClick }: Props) {
  const id = useUniqueId();
  return (
    <li class={classes("setting", isGrave && "grave")}>
      <div>
        <button type="button" aria-describedby={hint && id} onClick={() => onClick()}>
          {label}
        </button>
        {hint && <small id={id}>{hint}</small>}
      </div>
      <Icon name="fold" />
    </li>
  );
}

export const askFirst = (title: string, warning: string, run: () => unknown) =>
  openDialog(
    <FormDialog title={title} buttons={[{ label: t("Confirmer", "Confirm"), run }]}>
      <p>{warning}</p>
    </FormDialog>,
  );
