// How a command is sent: who sees it, and with which dice.

import { useState } from "preact/hooks";
import { ChipsField, SelectField } from "../forms/pickers";
import { facesIn, RealDiceField } from "../forms/real-dice";
import { t } from "../kit/language";
import { byName, isOfStaff, isStaff, live, mayEnterDice, nameOf, table } from "../model/table";
import type { Option, Order } from "../protocol/commands";

const VISIBILITIES = [
  { value: "public", label: t("Toute la table", "The whole table") },
  { value: "private", label: t("Privé : le joueur et le MJ", "Private: the player and the GM") },
  { value: "blind", label: t("À l’aveugle : le MJ seul", "Blind: the GM alone") },
];

/** Everyone else, but bots. */
export function otherPeople(): Option[] {
  const members = live.members.value;
  const others = byName(members).filter((id) => id !== table.me.value && !members[id].sponsor);
  return others.map((value) => ({ value, label: nameOf(value) }));
}

/** A GM's private command goes to the players whose characters it is about, until the GM says otherwise. */
function useAddressees(order: Order, isAddressed: boolean) {
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  if (!isAddressed) return { to: undefined, field: null };
  const options = otherPeople().filter(({ value }) => !isOfStaff(live.members.value[value]));
  const args = JSON.stringify(order.args);
  const concerned = Object.entries(live.characters.value).filter(([id]) => isStaff() && args.includes(id));
  const ids: string[] = options.map(({ value }) => value);
  const to = ids.filter((id) => chosen[id] ?? concerned.some(([, { owner }]) => owner === id));

  function tick(fresh: string[]) {
    const turned = ids.filter((id) => fresh.includes(id) !== to.includes(id));
    setChosen({ ...chosen, ...Object.fromEntries(turned.map((id) => [id, fresh.includes(id)])) });
  }

  const label = t("Le voient aussi", "Also seen by");
  const field = <ChipsField label={label} path="to" look="addressees" options={options} value={to} onChange={tick} />;
  return { to, field: options.length > 0 && field };
}

/** `least` is how secret it is already, like the request that it answers. */
export function useManner(order: Order, least = "public") {
  const [visibility, setVisibility] = useState(least);
  const [typedDice, setTypedDice] = useState<string | undefined>(undefined);
  // An answer keeps the audience of its request.
  const keepsAudience = order.type === "answer" && least === "private";
  const { to, field } = useAddressees(order, visibility === "private" && !keepsAudience);
  const takesDice = mayEnterDice() && order.type !== "note";
  const options = VISIBILITIES.slice(VISIBILITIES.findIndex(({ value }) => value === least));
  return {
    envelope: { visibility, to },
    dice: facesIn(typedDice),
    title: takesDice ? t("Secret et vrais dés", "Secrecy and real dice") : t("Secret", "Secrecy"),
    fields: (
      <>
        <SelectField
          label={t("Qui le voit", "Who sees it")}
          options={options}
          value={visibility}
          onChange={setVisibility}
        />
        {field}
        {takesDice && <RealDiceField value={typedDice} onChange={setTypedDice} />}
      </>
    ),
  };
}
