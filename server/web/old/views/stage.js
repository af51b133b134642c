import { openCommand } from "../dialogs/command.js";
import { button } from "../kit/dom.js";
import { say } from "../../src/kit/language";
import { commandOf } from "../../src/model/catalogue";

export const commandButton = (type, args = {}, look = "") =>
  button(say(commandOf(type).caption), () => openCommand({ type, args }), look);
