import { EditRulesButton, RulesAwaited, RulesLinks } from "../../src/rules/open";
import { island } from "../bridge.js";

export const editRulesButton = (game, look, leave) => island(EditRulesButton, { game, look, leave });
export const rulesAwaited = (game, leave) => island(RulesAwaited, { game, leave });
export const rulesView = (game) => island(RulesLinks, { game });
