import { island } from "../bridge.js";
import { Presence } from "../../src/sheets/Presence";

export const presence = (member) => island(Presence, { member });
