// The page in sight: the table, or one of those that come before it.

import { signal } from "@preact/signals";
import type { ComponentChild } from "preact";

const page = signal<ComponentChild>(null);

export const showPage = (content: ComponentChild) => void (page.value = content);

export const Page = () => <>{page.value}</>;
