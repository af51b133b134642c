// A campaign's name, games and rulings: the same fields when it is founded and when it is changed.

import { h } from "../kit/dom.js";
import { say, t } from "../../src/kit/language";
import { catalogue } from "../../src/model/catalogue";
import { forumChoice } from "./forum.js";
import { folded, houseRules, isHouseRule } from "./house-rules.js";
import { textField } from "./inputs.js";
import { titled } from "./objects.js";
import { schemaField } from "./schema.js";

/** @param {State["campaign"]} campaign Its games cannot be taken away. */
export function campaignFields(campaign) {
  const name = textField({
    name: "name",
    label: t("Nom de la campagne", "Campaign name"),
    schema: {},
    value: campaign.name,
    required: true,
  });
  const common = schemaField(catalogue.value.core.options, campaign.options, {});
  const games = catalogue.value.systems.map((game) => {
    const isPlayed = campaign.systems.includes(game.key);
    const box = h("input", { type: "checkbox", checked: isPlayed, disabled: isPlayed, oninput: showRulings });
    const card = h(
      "label.game",
      {},
      box,
      h("span", {}, h("b", {}, say(game.title)), " ", h("small", {}, say(game.credit))),
    );
    const held = campaign.options[game.key] ?? {};
    const only = (/** @type {string} */ name) => !isHouseRule(game, name);
    const rulings = titled(say(game.title), schemaField(game.options, held, { game, only }));
    const rules = houseRules(game, held);
    return { key: game.key, box, card, rulings, rules: { ...rules, group: titled(say(game.title), rules).node } };
  });
  const chosen = () => games.filter(({ box }) => box.checked);
  const house = folded(games.map(({ rules }) => rules));

  /** @param {string} key @returns {Field | undefined} */
  function optionsOf(key) {
    const game = games.find((each) => each.key === key);
    return game && { ...game.rulings, child: (name) => game.rules.child(name) ?? game.rulings.child?.(name) };
  }

  function showRulings() {
    for (const { box, rulings, rules } of games) {
      rulings.node.hidden = !box.checked || !rulings.slots?.length;
      rules.group.hidden = !box.checked || !rules.count;
    }
    house.refresh();
  }

  /** @type {Field} */
  const systems = {
    node: h(
      "fieldset",
      {},
      h("legend", {}, t("À quoi joue-t-on ?", "What are you playing?")),
      h(
        "div.games",
        {},
        games.map(({ card }) => card),
      ),
    ),
    read: () => chosen().map(({ key }) => key),
  };
  const summary = h("summary", {}, t("Options et points de règle", "Options and rulings"));
  /** @type {Field} */
  const options = {
    node: h(
      "div",
      {},
      forumChoice(common),
      h(
        "details",
        { open: campaign.systems.length > 0 },
        summary,
        common.node,
        games.map(({ rulings }) => rulings.node),
      ),
      house.node,
    ),
    read: () => ({
      // A blank field takes the deadline away.
      turn_hours: null,
      ...common.read(),
      ...Object.fromEntries(chosen().map(({ key, rulings, rules }) => [key, { ...rulings.read(), ...rules.read() }])),
    }),
    child: (step) => optionsOf(step) ?? common.child?.(step),
  };
  showRulings();
  return {
    fields: { name, systems, options },
    read: () => ({ name: name.read(), systems: systems.read(), options: options.read() }),
  };
}
