// The statuses by which a site turns a crawler away. They say nothing of the page, so they are never told as errors.

/** By a rule rather than by a rate limit. 430 is Shopify's answer to suspected bots, and 999 LinkedIn's. */
export const isDenying = (status: number) => status === 401 || status === 403 || status === 430 || status === 999;

export const isLimiting = (status: number) => status === 429;

export const isRefusing = (status: number) => isLimiting(status) || isDenying(status);

/** How many of a crawl's answers have such a status. */
export const countStatuses = (
  { counts }: { counts: { by_status: Record<string, number> } },
  isWanted: (status: number) => boolean,
) => Object.entries(counts.by_status).reduce((sum, [status, count]) => sum + (isWanted(Number(status)) ? count : 0), 0);
