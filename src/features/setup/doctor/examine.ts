import type { Endpoint } from '../../../domain/endpoint.js';
import { type Failure, isFailure, recoverable } from '../../../domain/failure.js';
import { learnDescription } from '../../../engine/adapter.js';
import { type Connection, withScope } from '../../../engine/connection.js';
import { directory } from '../../../engine/places.js';
import { type CallSupport, supportFor } from '../../../sdk/adapt/support.js';
import { OPERATION_NAMES, type OperationName, OPERATIONS } from '../../../sdk/operations.js';
import { fixedToken } from '../../../sdk/scope.js';
import type { Environment } from '../../../store/folders.js';
import type { Store } from '../../../store/store.js';
import { countRotas } from '../../network/rotas.js';
import { knock, rolesOf } from '../account.js';
import { type Check, failed, type Outcome, SKIPPED } from './check.js';
import { checkFolders, type Programs, programsIn, programsOutcome } from './computer.js';
import { type Habits, habitsOf } from './habits.js';

const ROTAS_UNKNOWN: Outcome = { status: 'ok', finding: 'rotas_unknown' };
const MEDIA_SAMPLE = 12;
const MEDIA_TRIES = 3;
const AFTER_THE_LINK = ['login', 'roles', 'media', 'api', 'habits', 'rotas'] as const;

export interface OperationCheck extends Omit<CallSupport, 'plan'> {
  name: OperationName;
}

export interface Examination {
  checks: Check[];
  operations: OperationCheck[];
  /** Absent when the mucua was not reached. */
  habits?: Habits;
  programs: Programs;
}

/** Only reads from the mucua. `open` may fail, and that is a finding too. */
export async function examine(
  store: Store,
  env: Environment,
  open: () => Promise<Connection>,
): Promise<Examination> {
  const opened = await open().catch(failed);
  const isDamage = 'failure' in opened && isFailure(opened.failure, 'store_damaged', 'store_too_new');
  const damage = isDamage ? opened : await store.settings.read().then(() => undefined, failed);
  const programs = programsIn(env);
  const here: Check[] = [
    { name: 'folders', ...(damage ?? checkFolders(store)) },
    { name: 'programs', ...programsOutcome(programs) },
  ];
  if (!('failure' in opened)) {
    const found = await examineMucua(opened);
    return { ...found, checks: [...found.checks, ...here], programs };
  }
  // The damaged file may be the one that names the mucua.
  return { checks: [{ name: 'address', ...(damage ? SKIPPED : opened) }, ...here], operations: [], programs };
}

async function examineMucua(connection: Connection): Promise<Omit<Examination, 'programs'>> {
  const link = await checkLink(connection);
  if (link.some(({ status }) => status === 'fail')) {
    const skipped = AFTER_THE_LINK.map((name) => ({ name, ...SKIPPED }));
    return { checks: [...link, ...skipped], operations: operationChecks(connection) };
  }
  const login = await checkLogin(connection).catch(failed);
  const isMember = login.status === 'ok';
  const reader = isMember ? connection : withScope(connection, { credentials: fixedToken(undefined) });
  const [roles, media, description] = await Promise.all([
    isMember ? checkRoles(connection).catch(failed) : SKIPPED,
    checkMedia(reader).catch(failed),
    learnDescription(connection.client.api, connection.folders).catch(failed),
  ]);
  const endpoints = 'failure' in description ? undefined : description.endpoints;
  const operations = operationChecks(connection, endpoints);
  const described: Outcome = endpoints
    ? apiOutcome(operations)
    : { status: 'warn', finding: 'api_undescribed' };
  const [habits, rotas] = await Promise.all([
    habitsOf(reader.client, endpoints),
    isMember
      ? checkRotas(connection).catch((error: unknown) => recoverable(error) && ROTAS_UNKNOWN)
      : ROTAS_UNKNOWN,
  ]);
  const api = 'failure' in description ? description : described;
  const outcomes = { login, roles, media, api, habits: habitsOutcome(habits), rotas };
  const checks = [...link, ...AFTER_THE_LINK.map((name) => ({ name, ...outcomes[name] }))];
  return { checks, operations, habits };
}

/** Never a warning: bbx copes with them all. */
function habitsOutcome(habits: Habits): Outcome {
  const seen = Object.entries(habits).flatMap(([name, isSeen]) => (isSeen ? name : []));
  return {
    status: 'ok',
    finding: seen.length > 0 ? 'habits_seen' : 'no_habits',
    facts: { habits: seen.join(', ') },
  };
}

/** A galaxia with no rota syncs with nobody, and every sync still succeeds. */
async function checkRotas(connection: Connection): Promise<Outcome> {
  const { galaxias } = await directory(connection);
  const counts = await Promise.all(galaxias.map((galaxia) => countRotas(connection, galaxia)));
  const lonely = galaxias.filter((_, index) => counts[index] === 0).map(({ name }) => name);
  if (lonely.length === 0 && counts.includes(null)) return ROTAS_UNKNOWN;
  return lonely.length > 0
    ? { status: 'warn', finding: 'no_rotas', facts: { count: lonely.length, names: lonely.join(', ') } }
    : { status: 'ok', finding: 'has_rotas' };
}

async function checkLogin({ client, session }: Connection): Promise<Outcome> {
  if (session.username === undefined) return { status: 'warn', finding: 'visitor' };
  const username = (await client.session.logged())?.username ?? session.username;
  return { status: 'ok', finding: 'logged_in', facts: { username } };
}

async function checkRoles(connection: Connection): Promise<Outcome> {
  const roles = await rolesOf(connection);
  if (!roles?.length) return { status: 'warn', finding: roles ? 'no_roles' : 'roles_unknown' };
  return { status: 'ok', finding: 'has_roles', facts: { roles: roles.join(', ') } };
}

/** Starts one download and drops it, which shows where files are served. */
async function checkMedia({ client }: Connection): Promise<Outcome> {
  const { items } = await client.saberes.find({ kind: 'midia', perPage: MEDIA_SAMPLE });
  const samples = items.flatMap((item) => {
    const [file] = item.content;
    // The site root answers any path with a web page, so an HTML file proves nothing.
    return item.is_local && file && !/html?$/i.test(file.name ?? '') ? { item, file } : [];
  });
  if (samples.length === 0) return { status: 'ok', finding: 'no_media' };
  for (const { item, file } of samples.slice(0, MEDIA_TRIES)) {
    try {
      await (await client.files.open(item, file)).discard();
      return { status: 'ok', finding: client.api.link.mediaBase === 'root' ? 'media_root' : 'media_api' };
    } catch (error) {
      if (!isFailure(error, 'not_found', 'bytes_missing', 'no_local_copy', 'not_the_mucua')) throw error;
    }
  }
  return { status: 'fail', finding: 'media_absent' };
}

function operationChecks({ target }: Connection, endpoints?: Endpoint[]): OperationCheck[] {
  return OPERATION_NAMES.map((name) => {
    const { plan, ...support } = supportFor(name, endpoints, target.profile.operations?.[name]);
    return { name, ...support };
  });
}

export function isLacking({ name, status }: OperationCheck): boolean {
  return status === 'missing' && !OPERATIONS[name].optional;
}

function apiOutcome(operations: OperationCheck[]): Outcome {
  const countOf = (wanted: CallSupport['status']): number =>
    operations.filter(({ status }) => status === wanted).length;
  const missing = operations.filter(isLacking).map(({ name }) => name);
  if (missing.length > 0)
    return { status: 'warn', finding: 'api_lacks', facts: { operations: missing.join(', ') } };
  const facts = { confirmed: countOf('confirmed'), adapted: countOf('adapted') };
  return { status: 'ok', finding: 'api_fits', facts };
}

const DAY_MS = 86_400_000;
const RENEWAL_DAYS = 14;
const TOLERATED_GAP_SECONDS = 120;
const THIS_COMPUTER = /^(localhost|127(\.\d+){3}|\[::1\])$/;

async function checkLink(connection: Connection): Promise<Check[]> {
  const { client } = connection;
  const started = performance.now();
  const failure = await knock(connection).then(() => undefined, recoverable);
  const facts = { server: client.site, milliseconds: Math.round(performance.now() - started) };
  const blamed = failure && blameFor(failure);
  const outcomeOf = (name: Check['name'], otherwise: Outcome): Check =>
    failure && blamed === name ? { name, status: 'fail', failure } : { name, ...otherwise };

  return [
    outcomeOf('address', { status: 'ok', finding: 'answers', facts }),
    outcomeOf('certificate', failure && !client.certificate ? SKIPPED : certificateOutcome(connection)),
    outcomeOf('portal', failure ? SKIPPED : { status: 'ok', finding: 'no_portal' }),
    outcomeOf('clock', failure ? SKIPPED : clockOutcome(client.clockOffset)),
  ];
}

function blameFor({ kind }: Failure): Check['name'] {
  if (kind === 'certificate_untrusted' || kind === 'certificate_changed') return 'certificate';
  return kind === 'not_the_mucua' ? 'portal' : 'address';
}

function certificateOutcome({ client: { site, certificate }, target: { profile } }: Connection): Outcome {
  const { protocol, hostname } = new URL(site);
  if (protocol === 'http:')
    return THIS_COMPUTER.test(hostname)
      ? { status: 'ok', finding: 'local_http' }
      : { status: 'warn', finding: 'plain_http' };
  if (!certificate) return SKIPPED;
  const facts = { expires: certificate.expires, fingerprint: certificate.fingerprint };
  const daysLeft = (Date.parse(certificate.expires) - Date.now()) / DAY_MS;
  if (profile.insecure) return { status: 'warn', finding: 'certificate_unchecked', facts };
  if (daysLeft < 0) return { status: 'warn', finding: 'certificate_expired', facts };
  if (daysLeft < RENEWAL_DAYS) return { status: 'warn', finding: 'certificate_expiring', facts };
  return { status: 'ok', finding: profile.trust ? 'certificate_pinned' : 'certificate_valid', facts };
}

function clockOutcome(offset: number | undefined): Outcome {
  if (offset === undefined) return { status: 'warn', finding: 'clock_unknown' };
  const seconds = Math.abs(offset) / 1000;
  if (seconds <= TOLERATED_GAP_SECONDS) return { status: 'ok', finding: 'clock_agrees' };
  return { status: 'warn', finding: offset > 0 ? 'clock_ahead' : 'clock_behind', facts: { seconds } };
}
