export const PERMIT_LAPSE_MS = 250;

/**
 * Tells a permit that has lain unused, as behind the parsing of a large page, and might now crowd the next or enter a
 * hold. Its age is measured against the youngest seen, which cancels the distance to the Origin object and its clock.
 */
export class LapseWatch {
  private youngestMs = Number.POSITIVE_INFINITY;

  hasLapsed(grantedAt: number, now: number): boolean {
    this.youngestMs = Math.min(this.youngestMs, now - grantedAt);
    return now - grantedAt - this.youngestMs > PERMIT_LAPSE_MS;
  }
}
