import { refOf } from '../domain/saber.js';
import { type Connection, reportProgress, withListener } from '../engine/connection.js';
import { explain } from '../present/explain.js';
import type { Invocation } from './invocation.js';

const QUIET_OUTAGE_SECONDS = 5;
const OUTAGE_REMINDER_MS = 60_000;
const QUIET_MS = 2000;

/** The commands' one adapter: gives `connection` with all of its events told on standard error. */
export async function withEventsShown(invocation: Invocation, connection: Connection): Promise<Connection> {
  const { host, output, words, isSlow } = invocation;
  const { t } = words;
  if (host.stderr.isTTY && output.isChatty && host.env.TERM !== 'dumb') {
    const { progressLine } = await import('./progress.js');
    output.progress ??= progressLine(host.stderr, words, isSlow);
  }

  let remindedAt = -Infinity;
  connection.events.on('outage', ({ failure, secondsLeft }) => {
    if (secondsLeft <= QUIET_OUTAGE_SECONDS || performance.now() - remindedAt < OUTAGE_REMINDER_MS) return;
    remindedAt = performance.now();
    output.noteMidway(`${explain(failure, words).message} ${t('output.waiting', { seconds: secondsLeft })}`);
  });
  connection.events.once('offline', (copiedAt) => {
    output.copiedAt = copiedAt;
    if (connection.choices.offline) output.note(t('catalog.from_copy', { copiedAt }));
    else output.warn({ kind: 'catalog_fell_back', copiedAt });
  });
  connection.events.once('unchosen', () =>
    output.noteMidway(t('write.unchosen', { name: connection.target.name, server: connection.site })),
  );
  connection.events.once('unrecorded', (failure) =>
    output.warn({ kind: 'history_unrecorded', reason: explain(failure, words).message }),
  );
  connection.events.on('held', ({ title, kind: noun, ref }, why) =>
    output.warnOfItem({
      kind: 'gate_held',
      cause: why.join(),
      title,
      noun,
      ref,
      why: why.map((each) => t(`gate.why.${each}`)).join('; '),
    }),
  );
  connection.events.on('aftermath', (kind, item) =>
    output.warnOfItem({ kind, title: item.title, noun: item.kind, ref: refOf(item) }),
  );
  connection.session.subscribe((change) => change === 'expiry' && output.warn({ kind: 'session_ended' }));

  return withListener(connection, (event) => {
    if (event.is === 'progress') output.progress?.show(event);
    else
      output.noteMidway(t(event.mayResend ? 'write.doubt' : 'write.lost_reply', { seconds: event.seconds }));
  });
}

/** For a read that reports no progress. A dead link is silent for half a minute, so a terminal gets a clock. */
export function awaitMucua<T>(connection: Connection, work: Promise<T>): Promise<T> {
  const timer = setTimeout(() => reportProgress(connection, { step: 'waiting', done: 0 }), QUIET_MS);
  return work.finally(() => clearTimeout(timer));
}
