import type { PageRule } from "../rule";

export const PAGE_RULES: PageRule[] = [];
