// The GM's hand on the turn order: rolling it, adding to it and arranging it.

import { schemaField } from "../forms/schema.js";
import { button, h } from "../kit/dom.js";
import { icon, iconButton } from "../kit/icons.js";
import { say, t } from "../../src/kit/language";
import { complain } from "../../src/kit/notices";
import { send } from "../../src/link/outbox";
import { commandOf, labelOf } from "../../src/model/catalogue";
import { cast, hasPlayer, nameOf, shown } from "../model/table.js";
import { spell } from "../screen/scope.js";
import { openLive } from "./live.js";
import { openOrderForm } from "./order-form.js";
import { openSending } from "./previewing.js";

/** @param {string} type @param {Json} [args] */
export const steer = (type, args = {}) => send({ type, args }).catch(complain);

/** @param {Participant} participant */
export const participantName = ({ id, name }) => name ?? nameOf(id);

/** @param {Participant} participant */
export const isOffstage = ({ id }) => Boolean(shown().characters[id]?.offstage);

/** Those on stage who have no place yet, or else all of them again. In a crowd, only the players. @param {number} most */
function likelyCharacters(most) {
  const onStage = cast().filter((id) => !isOffstage({ id }));
  const likely = onStage.length > most ? onStage.filter(hasPlayer).slice(0, most) : onStage;
  const newcomers = likely.filter((id) => !shown().turns?.participants.some((each) => each.id === id));
  return newcomers.length ? newcomers : likely;
}

export function openTurnRoll() {
  if (!cast().length) return openAddition();
  const type = "turns.roll";
  const { caption, args } = commandOf(type);
  // Without a least number of them, the characters are boxes to tick.
  const characters = { ...args.properties.characters, minItems: 0 };
  const field = schemaField(
    { ...args, properties: { ...args.properties, characters } },
    {
      characters: likelyCharacters(characters.maxItems),
      notation: shown().turn_notation ?? "1d20",
      lowest_first: shown().turns?.lowest_first,
    },
    { type },
  );
  const { node, dialog } = openOrderForm(() => ({ type, args: field.read() }), field, [], { title: say(caption) });
  const advice = t(
    "Chacun lance pour soi, et @nom lit une valeur de sa fiche, comme dans 1d20+@dex.",
    "Each rolls for itself, and @name reads a number from its sheet, as in 1d20+@dex.",
  );
  field.node.after(h("p.muted", {}, advice));
  const byHand = [icon("plus"), t("Ajouter un participant à la main", "Add a participant by hand")];
  node.querySelector(".buttons")?.before(button(byHand, () => (dialog.close(), openAddition()), "quiet"));
}

function openAddition() {
  const { caption, args } = commandOf("turns.add");
  const field = schemaField(args, {}, {});
  const advice = t(
    "Choisissez un personnage, ou nommez ce qui n’a pas de fiche : une horde, un piège, un incendie. La valeur est un nombre ou des dés.",
    "Choose a character, or name something that has no sheet: a horde, a trap, a fire. The value is a number or dice.",
  );
  openSending(say(caption), () => ({ type: "turns.add", args: field.read() }), {
    content: [field.node, h("p.muted", {}, advice)],
    fields: { "": field },
    label: t("Ajouter", "Add"),
  });
}

/** @param {Participant} participant */
function openValue(participant) {
  const fixed = { participant: participant.id };
  const field = schemaField(commandOf("turns.set").args, {}, { fixed });
  const { node } = openSending(
    participantName(participant),
    () => ({ type: "turns.set", args: { ...fixed, ...field.read() } }),
    { content: field.node, fields: { "": field }, label: t("Enregistrer", "Save") },
  );
  node.querySelector("input")?.setAttribute("placeholder", String(participant.value ?? "12, 1d20+2"));
}

/** @param {Participant} participant @param {number} rank @param {Participant[]} all */
function row(participant, rank, all) {
  const [name, about] = [participantName(participant), { participant: participant.id }];
  const isCurrent = participant.id === shown().turns?.turn;
  /** @param {import("../kit/icons.js").IconName} look @param {string} label @param {boolean} isUseful @param {string} type */
  function control(look, label, isUseful, type, more = {}) {
    const made = iconButton(look, t(`${label} : ${name}`, `${label}: ${name}`), () =>
      steer(type, { ...about, ...more }),
    );
    made.disabled = !isUseful;
    return made;
  }
  const value = participant.value === undefined ? "—" : spell(participant.value);
  return h(
    "li",
    { "data-key": participant.id, "aria-current": isCurrent },
    button(value, () => openValue(participant), "rank", {
      "aria-label": t(`${value}, valeur : ${name}`, `${value}, value: ${name}`),
    }),
    h("span", {}, name, isOffstage(participant) && [" ", h("small", {}, t("en coulisses", "offstage"))]),
    control("play", t("Donner la main", "Give the turn"), !isCurrent && !isOffstage(participant), "turns.give"),
    control("up", t("Monter", "Move up"), rank > 0, "turns.move", { before: all[rank - 1]?.id }),
    control("down", t("Descendre", "Move down"), rank + 1 < all.length, "turns.move", { before: all[rank + 2]?.id }),
    control("close", t("Retirer", "Remove"), true, "turns.remove"),
  );
}

export function openArranging() {
  openLive(labelOf("turns"), () => {
    const { turns } = shown();
    return (
      turns && [
        h("ol.list.arranged", {}, turns.participants.map(row)),
        h(
          "div.inline",
          {},
          button([icon("die"), t("Lancer", "Roll")], openTurnRoll),
          button([icon("plus"), t("Ajouter", "Add")], openAddition),
          button(t("Trier", "Sort"), () => steer("turns.sort")),
          button(say(commandOf("turns.end").caption), () => steer("turns.end"), "quiet"),
        ),
      ]
    );
  });
}
