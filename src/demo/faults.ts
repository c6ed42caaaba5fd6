/**
 * A fault for tests to switch on.
 *
 * - a status: a proxy's HTML page, and no work done
 * - `lose-reply`: does the work, then answers 504; `drop-reply`: does the work, then hangs up
 * - `late`: answers 504 at once, and does the work `seconds` later
 * - `delay`: waits `seconds`, or for `until`, then works as usual
 * - `reset`: hangs up, no work done; `silence`: never answers
 * - `portal`: answers 200 with a web page; `cut`: hangs up after `bytes` of the reply
 * - a function: runs before the request is served, and may answer in its place
 */
export interface FaultRule {
  /** Searched in `POST /api/v2/token`. */
  match: RegExp;
  do:
    | number
    | 'lose-reply'
    | 'drop-reply'
    | 'late'
    | 'delay'
    | 'reset'
    | 'silence'
    | 'portal'
    | 'cut'
    | (() => Response | undefined | Promise<Response | undefined>);
  /** Matching requests to let through first. */
  skip?: number;
  /** Once unless given. */
  times?: number;
  seconds?: number;
  until?: Promise<unknown>;
  bytes?: number;
}

export class Faults {
  #rules: (FaultRule & { skip: number; times: number })[] = [];

  /** Replaces every rule. */
  set(...rules: FaultRule[]): void {
    this.#rules = rules.map((rule) => ({ skip: 0, times: 1, ...rule }));
  }

  take(line: string): FaultRule | undefined {
    for (const rule of this.#rules) {
      if (rule.times <= 0 || !rule.match.test(line) || rule.skip-- > 0) continue;
      rule.times--;
      return rule;
    }
    return undefined;
  }
}
