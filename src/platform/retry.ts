import { messageOf } from "./problem";

const BACKOFF_MS = [50, 250, 1000];

// D1 marks its passing faults by wording alone. An overloaded service is not retried: it needs less work, not more.
const PASSING_FAULT =
  /Network connection lost|reset because its code was updated|caused object to be reset|transient issue on remote node/;

function isPassing(error: unknown): boolean {
  const flags: { retryable?: boolean; durableObjectReset?: boolean; overloaded?: boolean } = Object(error);
  return !flags.overloaded && (flags.retryable || flags.durableObjectReset || PASSING_FAULT.test(messageOf(error)));
}

/**
 * Repeats a call to D1, a queue or an object after a passing fault. The failed attempt may have taken effect, so the
 * call must be safe to repeat, and must make its own stub: a fault leaves the old one broken.
 */
export async function retrying<T>(call: () => Promise<T>): Promise<T> {
  for (const backoffMs of BACKOFF_MS) {
    try {
      return await call();
    } catch (error) {
      if (!isPassing(error)) throw error;
      await scheduler.wait(backoffMs);
    }
  }
  return call();
}
