// The turn order, as the whole table sees it.

import { isOffstage, openArranging, participantName, steer } from "../dialogs/turn-order.js";
import { button, h } from "../kit/dom.js";
import { iconButton } from "../kit/icons.js";
import { say, t } from "../../src/kit/language";
import { commandOf, labelOf } from "../../src/model/catalogue";
import { isGm, mayAct, mayRule, owns, shown } from "../model/table.js";
import { spell } from "../screen/scope.js";

/** @param {(id: string) => void} open @param {boolean} isWhole If not, it is one line that starts at whoever has the turn. */
export function turnsView(open, isWhole) {
  const { turns } = shown();
  if (!turns) return undefined;
  const { participants, turn, round } = turns;
  const first = isWhole
    ? 0
    : Math.max(
        participants.findIndex(({ id }) => id === turn),
        0,
      );
  const listed = [...participants.slice(first), ...participants.slice(0, first)];
  return h(
    `section.panel.turns.${isWhole ? "" : "brief"}`,
    { "data-key": "turns", "aria-label": labelOf("turns") },
    h("div.scene", {}, h("h2", {}, round ? `${labelOf("round")} ${round}` : labelOf("turns")), controls(turns)),
    h(
      "ol",
      isWhole ? {} : { tabindex: 0, "aria-label": labelOf("participants") },
      listed.map((participant) => chip(participant, participant.id === turn, open)),
    ),
  );
}

/** @param {Turns} turns */
function controls({ turn }) {
  const caption = (/** @type {string} */ type) => say(commandOf(type).caption);
  if (turn && mayAct() && !isGm() && owns(turn))
    return button(caption("turns.pass"), () => steer("turns.pass", { character: turn }), "quiet");
  const next = () => steer("turns.next", { participant: turn });
  return (
    mayRule() &&
    h(
      "div.inline",
      {},
      iconButton("settings", t("Modifier l’ordre du tour", "Arrange the turn order"), openArranging),
      turn && iconButton("back", caption("turns.back"), () => steer("turns.back")),
      button(turn ? caption("turns.next") : t("Commencer", "Begin"), next, "primary", { "data-key": "next" }),
    )
  );
}

/** @param {Participant} participant @param {boolean} isCurrent @param {(id: string) => void} open */
function chip(participant, isCurrent, open) {
  const { id, name, value } = participant;
  const content = [
    value !== undefined && [h("b", {}, spell(value)), " "],
    h("span", {}, participantName(participant)),
    isOffstage(participant) && [" ", h("small", {}, t("en coulisses", "offstage"))],
  ];
  return h(
    `li.${isOffstage(participant) ? "offstage" : ""}`,
    { "data-key": id, "aria-current": isCurrent },
    name ? h("div", {}, content) : h("button", { type: "button", onclick: () => open(id) }, content),
  );
}
