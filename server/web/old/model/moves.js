import * as now from "../../src/model/moves";
import { plain } from "./table.js";
export * from "../../src/model/moves";
export const waiting = plain(now.waiting);
export const openMoves = () => now.openMoves.value;
export const currentMove = () => now.currentMove.value;
