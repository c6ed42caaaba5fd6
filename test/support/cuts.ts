import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { CREATE, SEND, WRITE } from './archive.js';
import { scratchFolder } from './mucua.js';

const fault = fc.record({
  match: fc.constantFrom(CREATE, SEND, WRITE, /^GET/),
  do: fc.constantFrom('lose-reply', 'drop-reply', 'reset', 'portal', 'cut', 500, 502, 504, 413),
  skip: fc.nat(3),
});
export const attempt = fc.record({
  faults: fc.array(fault, { maxLength: 2 }),
  /** The write at which the power goes, whether the mucua still does it, and how much of a next line is left. */
  cut: fc.option(fc.record({ at: fc.nat(6), isDone: fc.boolean(), torn: fc.nat(12) }), { freq: 4 }),
});

/** Runs until a write arrives, then puts bbx's state back as it was on disk at that instant. */
export async function runWithCut(mucua, bbx, run, { faults, cut }) {
  const state = join(bbx.home, 'state/mucuas');
  const snapshot = join(scratchFolder(), 'mucuas');
  const power = new AbortController();
  const cutPower = () => {
    cpSync(state, snapshot, { recursive: true, filter: (path) => !path.endsWith('locks') });
    mucua.faults.set({ match: /./, do: 503, times: Infinity });
    power.abort();
  };
  // `until` is awaited once the whole request has arrived, just before the mucua acts on it.
  const until = {
    then(act) {
      cutPower();
      if (cut.isDone) act();
      else cut.onHeld?.(act);
    },
  };
  const arrival = cut ? [{ match: WRITE, skip: cut.at, do: 'delay', until }] : [];
  mucua.faults.set(...arrival, ...faults);
  await run(power.signal);
  if (!existsSync(snapshot)) return;

  rmSync(state, { recursive: true });
  cpSync(snapshot, state, { recursive: true });
  for (const path of readdirSync(state, { recursive: true }).filter((name) => name.endsWith('.jsonl'))) {
    writeFileSync(join(state, path), readFileSync(join(state, path)) + '{"is":"sent"}'.slice(0, cut.torn));
  }
}
