import { Changes } from "../../src/disputes/Changes";
import { island } from "../bridge.js";
export const movedList = (rows) => island(Changes, { rows });
