/** Each fault that the platform can commit, and its probability at each opportunity in the worst weather. */
export const FAULTS = {
  "message lost": 0.25,
  "message doubled": 0.4,
  "message late": 0.4,
  "queue refuses": 0.1,
  "job cut off": 0.25,
  "alarm late": 0.5,
  "alarm doubled": 0.2,
  "trigger missed": 0.3,
  "trigger doubled": 0.3,
  "object reset before a call": 0.03,
  "object reset during a call": 0.03,
  "object's answer lost": 0.03,
  "D1 fails before its commit": 0.1,
  "D1 fails after its commit": 0.1,
  "D1 overloaded": 0.04,
  "D1 slow": 0.05,
  "everything restarts": 0.3,
};

/** Decides which faults strike, and counts them. It is calm until `storm` is called. */
export class Weather {
  struck = {};
  /** The queue waits for each job to end before it delivers the next. */
  hasOneConsumer = false;
  #odds = {};

  constructor(chance) {
    this.chance = chance;
  }

  /** About half of the kinds of fault, each at a strength of its own, so that no kind always hides another. */
  storm() {
    for (const [fault, worst] of Object.entries(FAULTS)) {
      this.#odds[fault] = this.chance.happens(0.5) ? worst * this.chance.fraction() : 0;
    }
    this.hasOneConsumer = this.chance.happens(0.2);
  }

  calm() {
    this.#odds = {};
    this.hasOneConsumer = false;
  }

  strikes(fault) {
    if (!this.#odds[fault] || !this.chance.happens(this.#odds[fault])) return false;
    this.struck[fault] = (this.struck[fault] ?? 0) + 1;
    return true;
  }
}
