// A name that was taken comes back with a number.

import { t } from "../kit/language";
import { toast } from "../kit/notices";

export function tellIfNumbered(asked: string | undefined, given = "") {
  if (!asked || given === asked || !/\(\d+\)$/.test(given)) return;
  toast(
    t(
      `Le nom « ${asked} » est pris ou réservé : ce sera « ${given} ». Il se change dans les Coulisses.`,
      `“${asked}” is taken or reserved, so the name is “${given}”. It can be changed in Backstage.`,
    ),
  );
}
