/** `doctor`: the checks of the mucua and of this computer. */

import { DAY_MS } from '../../domain/day.js';
import type { Endpoint } from '../../domain/endpoint.js';
import { codeOf, type Failure, isFailure, recoverable } from '../../domain/failure.js';
import type { Facts } from '../../domain/failures/kind.js';
import { learnDescription } from '../../engine/adapter.js';
import { type Connection, withScope } from '../../engine/connection.js';
import { directory } from '../../engine/places.js';
import { findProgram, type ProgramName, PROGRAMS } from '../../files/programs/program.js';
import { type CallSupport, supportFor } from '../../sdk/adapt/support.js';
import { OPERATION_NAMES, type OperationName, OPERATIONS } from '../../sdk/operations.js';
import { fixedToken } from '../../sdk/scope.js';
import { type Environment, probeFolder } from '../../store/folders.js';
import type { Store } from '../../store/store.js';
import { listRotas, rotaPlace } from '../network/rotas.js';
import { type Habits, habitsOf } from './habits.js';
import { checkReachable } from './login.js';
import { absentCalls } from './probe.js';

const MEDIA_SAMPLE = 12;
const MEDIA_TRIES = 3;
const LEAST_FREE_BYTES = 100_000_000;
const RENEWAL_DAYS = 14;
const TOLERATED_GAP_SECONDS = 120;
const THIS_COMPUTER = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export type CheckName =
  | 'address'
  | 'certificate'
  | 'portal'
  | 'clock'
  | 'login'
  | 'roles'
  | 'media'
  | 'api'
  | 'habits'
  | 'rotas'
  | 'folders'
  | 'programs';

export type GoodFinding =
  | 'answers'
  | 'local_http'
  | 'certificate_valid'
  | 'certificate_pinned'
  | 'no_portal'
  | 'clock_agrees'
  | 'logged_in'
  | 'has_roles'
  | 'media_api'
  | 'media_root'
  | 'no_media'
  | 'api_fits'
  | 'habits_seen'
  | 'no_habits'
  | 'has_rotas'
  | 'rotas_unknown'
  | 'programs_found'
  | 'programs_absent'
  | 'folders_writable';

/** Each of these comes with advice. */
export type BadFinding =
  | 'skipped'
  | 'plain_http'
  | 'certificate_unchecked'
  | 'certificate_expiring'
  | 'certificate_expired'
  | 'clock_unknown'
  | 'clock_ahead'
  | 'clock_behind'
  | 'visitor'
  | 'no_roles'
  | 'roles_unknown'
  | 'media_absent'
  | 'api_undescribed'
  | 'api_lacks'
  | 'call_missing'
  | 'no_rotas'
  | 'folder_unwritable'
  | 'folder_nearly_full';

/** As facts, which the front ends put into words. */
export type CheckResult =
  | { status: 'ok'; finding: GoodFinding; facts?: Facts }
  | { status: 'warn' | 'fail'; finding: BadFinding; facts?: Facts }
  | { status: 'fail'; failure: Failure };

export type Check = CheckResult & { name: CheckName };

const SKIPPED: CheckResult = { status: 'warn', finding: 'skipped' };

export function isSkipped(check: Check): boolean {
  return 'finding' in check && check.finding === 'skipped';
}

/** For `.catch(…)`: a failure is the check's result, and the other checks go on. */
function failedCheck(error: unknown): { status: 'fail'; failure: Failure } {
  return { status: 'fail', failure: recoverable(error) };
}

/** Neither the account nor the link is at fault. */
function missingCall(error: unknown): CheckResult | undefined {
  return isFailure(error, 'not_offered')
    ? { status: 'warn', finding: 'call_missing', facts: error.facts }
    : undefined;
}

const ROTAS_UNKNOWN: CheckResult = { status: 'ok', finding: 'rotas_unknown' };
const NEED_CONNECTION = ['login', 'roles', 'media', 'api', 'habits', 'rotas'] as const;

export interface OperationCheck extends Omit<CallSupport, 'plan'> {
  name: OperationName;
}

export interface DoctorReport {
  checks: Check[];
  operations: OperationCheck[];
  /** Absent when the mucua was not reached. */
  habits?: Habits;
  programs: Programs;
  /** The mucua's own description, if it has one. */
  endpoints?: Endpoint[];
}

/** Only reads from the mucua. `open` may fail, and that is a finding too. */
export async function runDoctor(
  store: Store,
  env: Environment,
  open: () => Promise<Connection>,
): Promise<DoctorReport> {
  const opened = await open().catch(failedCheck);
  const isDamage = 'failure' in opened && isFailure(opened.failure, 'store_damaged', 'store_too_new');
  const damage = isDamage ? opened : await store.settings.read().then(() => undefined, failedCheck);
  const programs = programsIn(env);
  const here: Check[] = [
    { name: 'folders', ...(damage ?? checkFolders(store)) },
    { name: 'programs', ...checkPrograms(programs) },
  ];
  if (!('failure' in opened)) {
    const found = await checkMucua(opened);
    return { ...found, checks: [...found.checks, ...here], programs };
  }
  // The damaged file may be the one that names the mucua.
  return { checks: [{ name: 'address', ...(damage ? SKIPPED : opened) }, ...here], operations: [], programs };
}

async function checkMucua(connection: Connection): Promise<Omit<DoctorReport, 'programs'>> {
  const connectionChecks = await checkConnection(connection);
  if (connectionChecks.some(({ status }) => status === 'fail')) {
    const skipped = NEED_CONNECTION.map((name) => ({ name, ...SKIPPED }));
    return { checks: [...connectionChecks, ...skipped], operations: operationChecks(connection) };
  }
  const login = await checkLogin(connection).catch(failedCheck);
  const isMember = login.status === 'ok';
  const reader = isMember ? connection : withScope(connection, { credentials: fixedToken(undefined) });
  const [roles, media, description] = await Promise.all([
    isMember ? checkRoles(connection).catch(failedCheck) : SKIPPED,
    checkMedia(reader).catch(failedCheck),
    learnDescription(connection.client.api, connection.folders).catch(failedCheck),
  ]);
  const endpoints = 'failure' in description ? undefined : description.endpoints;
  const operations = operationChecks(connection, endpoints);
  const unchecked = endpoints ? [] : operations.filter(({ status }) => status === 'unchecked');
  const absent = await absentCalls(
    connection,
    unchecked.map(({ name }) => name),
  );
  for (const each of unchecked) if (absent.includes(each.name)) each.status = 'missing';
  const described = checkApi(operations, connection.site, endpoints !== undefined);
  const [habits, rotas] = await Promise.all([
    habitsOf(reader, endpoints),
    isMember
      ? checkRotas(connection).catch((error: unknown) => missingCall(recoverable(error)) ?? ROTAS_UNKNOWN)
      : ROTAS_UNKNOWN,
  ]);
  const api = 'failure' in description ? description : described;
  const results = { login, roles, media, api, habits: checkHabits(habits), rotas };
  const checks = [...connectionChecks, ...NEED_CONNECTION.map((name) => ({ name, ...results[name] }))];
  return { checks, operations, habits, endpoints };
}

/** Never a warning: bbx works with all of them. */
function checkHabits(habits: Habits): CheckResult {
  const seen = Object.entries(habits).flatMap(([name, isSeen]) => (isSeen ? name : []));
  return {
    status: 'ok',
    finding: seen.length > 0 ? 'habits_seen' : 'no_habits',
    facts: { habits: seen.join(', ') },
  };
}

/** A galaxia with no rota syncs with nobody, and every sync still succeeds. */
async function checkRotas(connection: Connection): Promise<CheckResult> {
  const { galaxias } = await directory(connection);
  const rotas = await Promise.all(
    galaxias.map(async (galaxia) => listRotas(connection, await rotaPlace(connection, galaxia))),
  );
  const withoutRotas = galaxias.filter((_, index) => rotas[index]?.length === 0).map(({ name }) => name);
  return withoutRotas.length > 0
    ? {
        status: 'warn',
        finding: 'no_rotas',
        facts: { count: withoutRotas.length, names: withoutRotas.join(', ') },
      }
    : { status: 'ok', finding: 'has_rotas' };
}

async function checkLogin({ client, session }: Connection): Promise<CheckResult> {
  if (session.username === undefined) return { status: 'warn', finding: 'visitor' };
  const username = (await client.session.logged())?.username ?? session.username;
  return { status: 'ok', finding: 'logged_in', facts: { username } };
}

async function checkRoles({ client }: Connection): Promise<CheckResult> {
  const roles = await client.session.permissions().catch((error: unknown) => {
    if (isFailure(error, 'not_offered', 'bad_reply', 'server_error')) return missingCall(error);
    throw error;
  });
  if (roles && 'status' in roles) return roles;
  if (!roles?.length) return { status: 'warn', finding: roles ? 'no_roles' : 'roles_unknown' };
  return { status: 'ok', finding: 'has_roles', facts: { roles: roles.join(', ') } };
}

/** Starts one download and drops it, which shows where files are served. */
async function checkMedia({ client }: Connection): Promise<CheckResult> {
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

function checkApi(operations: OperationCheck[], server: string, isDescribed: boolean): CheckResult {
  const countOf = (wanted: CallSupport['status']): number =>
    operations.filter(({ status }) => status === wanted).length;
  const missing = operations.filter(isLacking).map(({ name }) => name);
  if (missing.length > 0)
    return {
      status: 'warn',
      finding: 'api_lacks',
      facts: { operations: missing.join(', '), first: missing[0], server },
    };
  if (!isDescribed) return { status: 'warn', finding: 'api_undescribed', facts: { server } };
  const facts = { confirmed: countOf('confirmed'), adapted: countOf('adapted') };
  return { status: 'ok', finding: 'api_fits', facts };
}

async function checkConnection(connection: Connection): Promise<Check[]> {
  const { client } = connection;
  const started = performance.now();
  const failure = await checkReachable(connection).then(() => undefined, recoverable);
  const facts = { server: client.site, milliseconds: Math.round(performance.now() - started) };
  const failedName = failure && checkThatFailed(failure);
  const checkOf = (name: Check['name'], otherwise: CheckResult): Check =>
    failure && failedName === name ? { name, status: 'fail', failure } : { name, ...otherwise };

  return [
    checkOf('address', { status: 'ok', finding: 'answers', facts }),
    checkOf('certificate', failure && !client.certificate ? SKIPPED : checkCertificate(connection)),
    checkOf('portal', failure ? SKIPPED : { status: 'ok', finding: 'no_portal' }),
    checkOf('clock', failure ? SKIPPED : checkClock(client.clockOffset)),
  ];
}

function checkThatFailed({ kind }: Failure): Check['name'] {
  if (kind === 'certificate_untrusted' || kind === 'certificate_changed') return 'certificate';
  return kind === 'not_the_mucua' ? 'portal' : 'address';
}

function checkCertificate({ client: { site, certificate }, target: { profile } }: Connection): CheckResult {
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

function checkClock(offset: number | undefined): CheckResult {
  if (offset === undefined) return { status: 'warn', finding: 'clock_unknown' };
  const seconds = Math.abs(offset) / 1000;
  if (seconds <= TOLERATED_GAP_SECONDS) return { status: 'ok', finding: 'clock_agrees' };
  return { status: 'warn', finding: offset > 0 ? 'clock_ahead' : 'clock_behind', facts: { seconds } };
}

/** Folders are named by their job, since their paths name the user. */
function checkFolders({ folders }: Store): CheckResult {
  let free = Infinity;
  for (const folder of ['config', 'state', 'cache'] as const) {
    try {
      free = Math.min(free, probeFolder(folders[folder]));
    } catch (error) {
      return { status: 'fail', finding: 'folder_unwritable', facts: { folder, code: codeOf(error) } };
    }
  }
  return free < LEAST_FREE_BYTES
    ? { status: 'warn', finding: 'folder_nearly_full', facts: { free } }
    : { status: 'ok', finding: 'folders_writable', facts: { free } };
}

/** Whether each is installed. Their paths could name the user. */
export type Programs = Record<ProgramName, boolean>;

function programsIn(env: Environment): Programs {
  const names = Object.keys(PROGRAMS) as ProgramName[];
  return Object.fromEntries(names.map((name) => [name, findProgram(name, env) !== undefined])) as Programs;
}

/** Never a warning: only some flags and keys need them. */
function checkPrograms(programs: Programs): CheckResult {
  const names = Object.keys(programs) as ProgramName[];
  const found = names.filter((name) => programs[name]).join(', ') || '-';
  // One of the two players is enough.
  const absent = names.filter(
    (name) => !programs[name] && name !== 'ffplay' && !(name === 'mpv' && programs.ffplay),
  );
  if (absent.length === 0) return { status: 'ok', finding: 'programs_found', facts: { found } };
  const packages = absent.map((name) => PROGRAMS[name]).join(' ');
  return { status: 'ok', finding: 'programs_absent', facts: { found, absent: absent.join(', '), packages } };
}
