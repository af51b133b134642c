export { disputesOf, openDispute } from "../../src/disputes/open";
