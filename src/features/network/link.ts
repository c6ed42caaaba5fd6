/** Joining two mucuas. Each half, from one to the other, is a key, a rota for each galaxia, and a sync. */
import type { Galaxia } from '../../domain/directory.js';
import { Failure, recoverable } from '../../domain/failure.js';
import { parseRota, type Rota, rotaNameFor } from '../../domain/rota.js';
import { parseKeys, type SshKey } from '../../domain/ssh-key.js';
import { type Connection, requireLogin } from '../../engine/connection.js';
import { destination, directory } from '../../engine/places.js';
import {
  areAlike,
  checkPair,
  compareMucuas,
  type Comparison,
  onBoth,
  type Pair,
  profileOf,
} from './compare.js';
import { authorizeKeys, newKeys, ownKey } from './keys.js';
import { addRota, existingRota, rotaPlace } from './rotas.js';
import { syncGalaxias } from './sync.js';

const SLUG = '{galaxia}';

export interface LinkRequest {
  /** How A reaches B, and how B reaches A. `{galaxia}` stands for a galaxia's slug. */
  uri: string;
  backUri: string;
  /** Every galaxia that both know, instead of A's default one. */
  all?: boolean;
}

export type LinkStep = {
  /** The half that it belongs to: `from` pulls from `to`. */
  from: string;
  to: string;
  /** `skipped`: it was there already. `missing`: an earlier step of its half failed. */
  result: 'planned' | 'done' | 'skipped' | 'failed' | 'missing';
  failure?: Failure;
} & (
  | { kind: 'key'; key: SshKey }
  | { kind: 'rota'; galaxia: Galaxia; rota: Rota }
  | { kind: 'sync'; galaxia: Galaxia }
);

export interface LinkPlan {
  pair: Pair;
  galaxias: Galaxia[];
  /** Those that both know and this link leaves out. */
  others: Galaxia[];
  steps: LinkStep[];
}

export interface LinkReport {
  steps: LinkStep[];
  /** Only once every step is done. */
  comparison?: Comparison;
}

/** Finds what is still to be done, and fails on anything that would stop it. It writes nothing. */
export async function planLink(pair: Pair, request: LinkRequest): Promise<LinkPlan> {
  checkPair(pair);
  const [a, b] = pair;
  const rotaOf = (side: Connection, slug: string): Rota =>
    parseRota(
      rotaNameFor(profileOf(side === a ? b : a)),
      (side === a ? request.uri : request.backUri).replaceAll(SLUG, slug),
    );
  for (const side of pair) rotaOf(side, 'galaxia');

  const [ours, theirs] = await onBoth(pair, async (side) => {
    await requireLogin(side);
    const [{ galaxias }, { line }] = await Promise.all([directory(side), ownKey(side)]);
    return { galaxias, key: parseKeys(line)[0] as SshKey };
  });
  const names = { first: profileOf(a), second: profileOf(b) };
  if (ours.key.fingerprint === theirs.key.fingerprint) throw new Failure('same_mucua', names);
  const shared = ours.galaxias.filter(({ smid }) => theirs.galaxias.some((each) => each.smid === smid));
  const usual = request.all ? undefined : (await destination(a)).galaxia_smid;
  const galaxias = shared.filter(({ smid }) => request.all || smid === usual);
  if (galaxias.length === 0) throw new Failure('galaxia_not_shared', names);
  // One address for several galaxias would pull one galaxia's repository into another's.
  if (galaxias.length > 1 && ![request.uri, request.backUri].every((uri) => uri.includes(SLUG)))
    throw new Failure('uri_needs_galaxia', {});

  const halves = await onBoth(pair, async (side, other) => {
    const guest = side === a ? theirs : ours;
    const [here, there] = [profileOf(side), profileOf(other)];
    const isNew = (await newKeys(side, [guest.key])).length > 0;
    const steps: LinkStep[] = [
      { kind: 'key', key: guest.key, from: there, to: here, result: isNew ? 'planned' : 'skipped' },
    ];
    for (const galaxia of galaxias) {
      const rota = rotaOf(
        side,
        guest.galaxias.find(({ smid }) => smid === galaxia.smid)?.slug ?? galaxia.slug,
      );
      const existing = await existingRota(side, await rotaPlace(side, galaxia), rota);
      const half = { galaxia, from: here, to: there };
      steps.push({ kind: 'rota', ...half, rota: existing ?? rota, result: existing ? 'skipped' : 'planned' });
      steps.push({ kind: 'sync', ...half, result: 'planned' });
    }
    return steps;
  });
  const steps = ['key', 'rota', 'sync'].flatMap((kind) => halves.flat().filter((step) => step.kind === kind));
  return { pair, galaxias, others: shared.filter((galaxia) => !galaxias.includes(galaxia)), steps };
}

/** It authorizes keys permanently, so ask the person first. A half that fails does not stop the other. */
export async function linkMucuas(
  { pair, galaxias, steps: planned }: LinkPlan,
  onStep?: (step: LinkStep) => unknown,
): Promise<LinkReport> {
  const steps: LinkStep[] = [];
  for (const step of planned) {
    const isBlocked = steps.some(
      ({ from, kind, failure }) => failure && from === step.from && kind !== 'sync',
    );
    let ended = step;
    if (step.result === 'planned')
      ended = isBlocked ? { ...step, result: 'missing' } : await runStep(pair, step);
    steps.push(ended);
    await onStep?.(ended);
  }
  if (steps.some(({ failure }) => failure)) return { steps };

  const comparison = await compareMucuas(pair, galaxias);
  if (areAlike(comparison)) return { steps, comparison };
  // B synced last, and may have brought from a third mucua what A has not seen.
  await syncGalaxias(pair[0], { galaxias: galaxias.map(({ smid }) => smid) });
  return { steps, comparison: await compareMucuas(pair, galaxias) };
}

/** The profile whose mucua a step changes. */
export function profileChangedBy({ kind, from, to }: LinkStep): string {
  return kind === 'key' ? to : from;
}

async function runStep([a, b]: Pair, step: LinkStep): Promise<LinkStep> {
  const side = profileChangedBy(step) === profileOf(a) ? a : b;
  try {
    if (step.kind === 'key') await authorizeKeys(side, [step.key]);
    else if (step.kind === 'rota') await addRota(side, await rotaPlace(side, step.galaxia), step.rota);
    else {
      const [sync] = (await syncGalaxias(side, { galaxias: [step.galaxia.smid] })).syncs;
      if (sync?.failure) throw sync.failure;
    }
    return { ...step, result: 'done' };
  } catch (error) {
    return { ...step, result: 'failed', failure: recoverable(error) };
  }
}
