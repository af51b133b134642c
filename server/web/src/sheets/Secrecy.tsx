// What players do not know of a character, in a few words.

import { Fragment } from "preact";
import { t } from "../kit/language";

export function SecrecyBadges({ hidden, offstage, alias }: { hidden?: boolean; offstage?: boolean; alias?: string }) {
  const labels = [
    offstage && t("en coulisses", "offstage"),
    hidden && t("fiche cachée", "hidden sheet"),
    hidden && alias && t(`alias « ${alias} »`, `known as “${alias}”`),
  ];
  return labels.filter(Boolean).map((label) => (
    <Fragment key={label}>
      <span class="badge">{label}</span>{" "}
    </Fragment>
  ));
}
