/** The way to the mucua: its address, certificate, anything in between, and its clock. */
import { type Failure, survivable } from '../../domain/failure.js';
import type { Connection } from '../core/connection.js';
import { knock } from '../setup/index.js';
import { type Check, type Outcome, SKIPPED } from './check.js';

const DAY_MS = 86_400_000;
const RENEWAL_DAYS = 14;
const TOLERATED_GAP_SECONDS = 120;
const THIS_COMPUTER = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export async function checkLink(connection: Connection): Promise<Check[]> {
  const { client } = connection;
  const started = performance.now();
  const failure = await knock(connection).then(() => undefined, survivable);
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
