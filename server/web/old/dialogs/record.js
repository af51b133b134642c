export { openRecord } from "../../src/forum/open";
