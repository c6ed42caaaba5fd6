import type { ByteSource } from '../../../domain/bytes.js';
import { Failure } from '../../../domain/failure.js';
import type { SentFile } from '../../../domain/import.js';
import type { Digests } from '../../../domain/sums.js';
import { digester } from '../../../files/digest.js';
import { fileSource } from '../../../files/source.js';
import { wireFileName } from '../../../sdk/http/multipart.js';
import type { FileOrigin, Sendable } from '../entry.js';
import type { HeldItem } from '../holdings.js';
import { freeName } from '../placement.js';
import { nameOf } from '../plan/describe.js';
import { type Announce, writeOnce } from './recover.js';
import type { ImportRun } from './run.js';

/** The mucua checks the token only once the body has arrived, and more than this may take minutes. */
const LONG_UPLOAD_BYTES = 1_000_000;

/** Gets an entry ready, so that a file that has gone or changed fails before an item is created for it. */
export async function prepareSend(
  run: ImportRun,
  entry: Sendable,
  onProgress: (sent: number) => void,
): Promise<(item: HeldItem, isDuplicate?: Promise<boolean>) => Promise<void>> {
  const { connection, journal, holdings, plan } = run;
  const { client, session } = connection;
  const { path, origin } = entry;
  const { bytesPerSecond } = plan.request;
  const source =
    origin.url === undefined &&
    (await fileSource(origin.location, { onProgress, bytesPerSecond, stamp: origin.stamp }));

  return async (item, isDuplicate) => {
    const others = journal.state.items.get(item.smid)?.files ?? [];
    const name = freeName(wireFileName(nameOf(entry)), [...item.content, ...others]);
    const described = { path, name, size: origin.size, url: origin.url, position: item.content.length };

    async function write(announce: Announce): Promise<void> {
      let file: SentFile | undefined;
      const intend = (digests: Digests): void => {
        announce({ is: 'send', smid: item.smid, file: { ...described, digests } });
        file = { ...described, digests };
      };
      if (origin.url !== undefined) {
        intend({});
        await client.saberes.attachUrl(item, origin.url);
      } else if (source) {
        if (source.size > LONG_UPLOAD_BYTES) await session.freshen(client.api.scope);
        await client.saberes.attach(item, {
          ...source,
          name,
          open: () => body(run, source, origin, intend, isDuplicate),
        });
      }
      // Whatever said yes before the body was whole cannot have stored it.
      if (!file) throw new Failure('upload_not_kept', { path });
      journal.write({ is: 'sent' });
      holdings.add(holdings.get(item.smid) ?? item, file);
    }
    await writeOnce(run, journal, write);
  };
}

/**
 * The file's bytes. The mucua stores nothing until the request's closing boundary, which follows them, so the
 * intent is due only at their end: it then holds the digests, and a cut before it leaves nothing in doubt.
 * So too a file that is still being compared is completed only once it has proved new.
 */
async function* body(
  { duplicates, holdings }: ImportRun,
  source: ByteSource,
  origin: FileOrigin,
  intend: (digests: Digests) => void,
  isDuplicate: Promise<boolean> | undefined,
): AsyncGenerator<Uint8Array> {
  const digests = digester(isDuplicate || duplicates.knownDigests(origin) ? [] : holdings.algorithms);
  let isCalledOff = false;
  const verdict = isDuplicate?.catch(() => true).then((answer) => (isCalledOff = answer));
  for await (const chunk of source.open()) {
    if (isCalledOff) break;
    yield chunk;
    digests.update(chunk);
  }
  if (await verdict) throw new Failure('upload_not_kept', { path: source.name });
  intend(duplicates.knownDigests(origin) ?? duplicates.keep(origin, digests.finish()));
}
