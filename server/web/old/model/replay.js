import * as now from "../../src/model/replay";
import { plain } from "./table.js";
export * from "../../src/model/replay";
export const replay = plain(now.replay);
