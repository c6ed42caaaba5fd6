import type { Galaxia } from '../../domain/directory.js';
import { Failure, isFailure, recoverable } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import { SABER_KINDS } from '../../engine/catalog/catalog.js';
import { type Connection, reportProgress } from '../../engine/connection.js';
import { directory, galaxiaIn } from '../../engine/places.js';
import { searchAll } from '../search/search-all.js';
import { authorizedKeys, ownKey } from './keys.js';
import { countRotas } from './rotas.js';

/** The fields that a sync copies. `is_local` is left out: it differs between mucuas. */
const FIELDS = [
  'title',
  'description',
  'type',
  'tags',
  'contributor',
  'author',
  'date',
  'rights',
  'publisher',
  'relation',
  'location',
  'language',
  'mocambo',
  'status',
  'is_public',
  'content',
] as const;

export interface Difference {
  ref: string;
  title: string;
  /** Those that differ, for an item that both know. */
  fields: string[];
}

/** Why the two may differ, or why the comparison may be wrong. `profile` is the side to mend. */
export interface LinkProblem {
  kind: 'visitor' | 'incomplete' | 'no_galaxia' | 'no_rotas' | 'key_missing';
  profile: string;
  other: string;
  galaxia?: string;
}

export interface Comparison {
  onlyA: Difference[];
  onlyB: Difference[];
  different: Difference[];
  problems: LinkProblem[];
  /** The items that are the same on both. */
  same: number;
}

interface Side {
  connection: Connection;
  galaxias: Galaxia[];
  /** By smid. `values` is the JSON of `FIELDS`, which takes far less memory than the record. */
  items: Map<string, { ref: string; title: string; values: string }>;
  isComplete: boolean;
}

export function areAlike({ onlyA, onlyB, different }: Comparison): boolean {
  return onlyA.length + onlyB.length + different.length === 0;
}

/** Compares the records, in `only` those galaxias, else in `--galaxia`, else in all. It writes nothing. */
export async function compareMucuas(pair: Pair, only?: Galaxia[]): Promise<Comparison> {
  checkPair(pair);
  const { galaxia: named } = pair[0].choices;
  const chosen = only ?? (named ? [galaxiaIn(await directory(pair[0]), named)] : undefined);
  const [a, b] = await onBoth(pair, (connection) => readSide(connection, chosen));

  const missingFrom = (side: Side, other: Side): Difference[] =>
    [...side.items].flatMap(([smid, { ref, title }]) =>
      other.items.has(smid) ? [] : { ref, title, fields: [] },
    );
  const different = [...a.items].flatMap(([smid, { ref, title, values }]) => {
    const theirs = b.items.get(smid)?.values ?? values;
    return theirs === values ? [] : { ref, title, fields: differingFields(values, theirs) };
  });
  const [onlyA, onlyB] = [missingFrom(a, b), missingFrom(b, a)];
  const differingGalaxias = new Set([...onlyA, ...onlyB, ...different].map(({ ref }) => ref.split('/')[0]));
  const problems = await Promise.all([
    problemsOf(a, b, differingGalaxias),
    problemsOf(b, a, differingGalaxias),
  ]);
  return {
    onlyA,
    onlyB,
    different,
    problems: problems.flat(),
    same: a.items.size - onlyA.length - different.length,
  };
}

async function readSide(connection: Connection, only?: Galaxia[]): Promise<Side> {
  const isWanted = (smid: string): boolean => only?.some((galaxia) => galaxia.smid === smid) ?? true;
  const galaxias = (await directory(connection)).galaxias.filter(({ smid }) => isWanted(smid));
  const side: Side = { connection, galaxias, items: new Map(), isComplete: true };
  const galaxia_smid = only?.length === 1 ? galaxias[0]?.smid : undefined;
  for (const kind of SABER_KINDS) {
    const end = await searchAll(connection, { kind, galaxia_smid }, (page) => {
      for (const item of page.filter((each) => isWanted(each.galaxia_smid)))
        side.items.set(item.smid, { ref: item.ref, title: item.title, values: valuesOf(item) });
      reportProgress(connection, { step: 'choosing', done: side.items.size });
      return true;
    });
    side.isComplete &&= end.isComplete && end.source === 'live';
  }
  return side;
}

function valuesOf(item: Saber): string {
  const content = item.content.map(({ hash_sum, name, caption }) => [hash_sum, name, caption]);
  return JSON.stringify(FIELDS.map((field) => (field === 'content' ? content : item[field])));
}

function differingFields(...sides: [string, string]): string[] {
  const [ours, theirs] = sides.map((values) =>
    (JSON.parse(values) as unknown[]).map((each) => JSON.stringify(each)),
  );
  return FIELDS.filter((_, index) => ours?.[index] !== theirs?.[index]);
}

/** Two mucuas may agree through a third, so a missing key or rota matters only where the records differ. */
async function problemsOf(
  side: Side,
  other: Side,
  differingGalaxias: Set<string | undefined>,
): Promise<LinkProblem[]> {
  const { connection } = side;
  const knows = ({ smid }: Galaxia): boolean => side.galaxias.some((galaxia) => galaxia.smid === smid);
  const shared = other.galaxias.filter(knows);
  const [rotas, isAuthorized] = await Promise.all([
    Promise.all(shared.map((galaxia) => countRotas(connection, galaxia))),
    differingGalaxias.size === 0 || authorizesKeyOf(connection, other.connection),
  ]);
  const hasNoRotas = rotas.every((count) => count === 0);
  const withoutRotas = shared.filter(
    ({ smid }, index) => rotas[index] === 0 && (hasNoRotas || differingGalaxias.has(smid)),
  );

  const names = { profile: profileOf(connection), other: profileOf(other.connection) };
  const problem = (kind: LinkProblem['kind'], galaxia?: Galaxia): LinkProblem => ({
    kind,
    ...names,
    galaxia: galaxia?.name,
  });
  return [
    ...(connection.session.username === undefined ? [problem('visitor')] : []),
    ...(side.isComplete ? [] : [problem('incomplete')]),
    ...other.galaxias.filter((galaxia) => !knows(galaxia)).map((galaxia) => problem('no_galaxia', galaxia)),
    ...withoutRotas.map((galaxia) => problem('no_rotas', galaxia)),
    ...(isAuthorized ? [] : [problem('key_missing')]),
  ];
}

/** Also true when the keys cannot be read, so that no problem is reported without proof. */
async function authorizesKeyOf(host: Connection, guest: Connection): Promise<boolean> {
  try {
    const [keys, key] = await Promise.all([authorizedKeys(host), ownKey(guest)]);
    return keys.some(({ fingerprint }) => fingerprint === key.fingerprint);
  } catch (error) {
    recoverable(error);
    return true;
  }
}

/** Two mucuas, each opened from a saved profile. */
export type Pair = readonly [a: Connection, b: Connection];

const profileByFailure = new WeakMap<Failure, string>();

export function profileOf({ target, site }: Connection): string {
  return target.name ?? site;
}

export function checkPair([a, b]: Pair): void {
  if (a.site === b.site) throw new Failure('same_mucua', { first: profileOf(a), second: profileOf(b) });
}

/** Runs `work` on both at once. */
export function onBoth<T>(
  [a, b]: Pair,
  work: (side: Connection, other: Connection) => Promise<T>,
): Promise<[T, T]> {
  const on = (side: Connection, other: Connection): Promise<T> =>
    work(side, other).catch((error: unknown) => {
      if (isFailure(error)) profileByFailure.set(error, profileOf(side));
      throw error;
    });
  return Promise.all([on(a, b), on(b, a)]);
}

/** The profile on which `onBoth` met this failure. */
export function profileThatFailed(failure: Failure): string | undefined {
  return profileByFailure.get(failure);
}
