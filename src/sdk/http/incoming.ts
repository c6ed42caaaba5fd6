import { pipeline, Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { Failure, isFailure } from '../../domain/failure.js';
import type { RateLimit } from '../../domain/rate-limit.js';
import { type Attempt, linkFailure } from './link-failure.js';
import { callOf, type Reply } from './message.js';

const DRAIN_BYTES = 16 * 1024;
const DRAIN_SECONDS = 1;

/** A reply whose body is inflated, watched for silence, and fails only with a `Failure`. */
export function incomingReply(response: Dispatcher.ResponseData, attempt: Attempt, limit?: RateLimit): Reply {
  const header = (name: string): string | undefined => [response.headers[name]].flat()[0];
  // A fault reaches whoever reads the body; unread, it must not crash the process.
  response.body.on('error', () => undefined);
  const body = watched(response.body, attempt, limit);
  return {
    status: response.statusCode,
    header,
    headers: response.headers,
    body: header('content-encoding') === 'gzip' ? inflated(body, attempt) : body,
    async discard() {
      // Draining a short body keeps the connection open for the next request.
      attempt.watchdog.expect(DRAIN_SECONDS);
      await response.body.dump({ limit: DRAIN_BYTES }).catch(() => undefined);
      attempt.watchdog.stop();
    },
  };
}

async function* watched(
  body: AsyncIterable<Uint8Array>,
  attempt: Attempt,
  limit?: RateLimit,
): AsyncGenerator<Uint8Array> {
  const { watchdog, timeoutSeconds } = attempt;
  try {
    watchdog.expect(timeoutSeconds);
    for await (const chunk of body) {
      watchdog.heard();
      for await (const slice of limit?.paced([chunk]) ?? [chunk]) {
        attempt.request.signal?.throwIfAborted();
        watchdog.heard();
        yield slice;
      }
      watchdog.expect(timeoutSeconds);
    }
  } catch (error) {
    throw linkFailure(error, attempt, { wasSent: true });
  } finally {
    watchdog.stop();
  }
}

async function* inflated(body: AsyncIterable<Uint8Array>, { request }: Attempt): AsyncGenerator<Uint8Array> {
  const { createGunzip } = await import('node:zlib');
  try {
    yield* pipeline(Readable.from(body), createGunzip(), () => undefined);
  } catch (error) {
    throw isFailure(error) ? error : new Failure('bad_reply', { call: callOf(request) });
  }
}
