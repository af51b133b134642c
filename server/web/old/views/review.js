import { ReviewBadge, ReviewNotice, WithdrawalButton } from "../../src/forum/Review";
import { island } from "../bridge.js";
export const reviewBadge = (id) => island(ReviewBadge, { id });
export const reviewNotice = (id) => island(ReviewNotice, { id });
export const withdrawalButton = (id) => island(WithdrawalButton, { id });
