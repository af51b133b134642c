// The forms of commands, which are fetched together.

import "./commands.css";

export { openAnswer, openChoice, openCommand } from "./CommandDialog";
export { openAdjustment, openExtra } from "./extras";
export { openFreeRoll } from "./free-roll";
export { openPalette } from "./palette";
export { openSavedRoll, openSavedRolls } from "./saved-rolls";
export { openWhisper } from "./whisper";
