export { confirmAndSend } from "../../src/disputes/open";
