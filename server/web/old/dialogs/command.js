import * as fresh from "../../src/commands/open";
export const { sendAtOnce, openAnswer } = fresh;
export const openCommand = (order, { asks = {}, ...rest } = {}) =>
  fresh.openCommand(order, { ...rest, only: asks.open, needs: asks.needs, among: asks.options, start: asks.start, label: asks.label });
