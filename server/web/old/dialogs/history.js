export { openHistory } from "../../src/disputes/open";
