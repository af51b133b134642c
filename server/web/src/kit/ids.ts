// Ids that tie a label to its control.

import { useState } from "preact/hooks";

let count = 0;

export const uniqueId = () => `field-${++count}`;
export const useUniqueId = () => useState(uniqueId)[0];
