import type { ByteSource } from '../../../domain/bytes.js';
import { Failure } from '../../../domain/failure.js';
import type { SentFile } from '../../../domain/import.js';
import type { Algorithm, Digests } from '../../../domain/sums.js';
import { digester } from '../../../files/digest.js';
import type { Journal } from '../../../store/journal.js';
import type { HeldItem } from '../holdings.js';
import { writeOnce, type Writer } from './recover.js';

/** The mucua checks the token only once the body has arrived, and more than this may take minutes. */
const LONG_UPLOAD_BYTES = 1_000_000;

/** What goes to the mucua: bytes, which need not be those of the user's own file, or an address for it to fetch. */
export type Payload = Pick<SentFile, 'path' | 'name'> & ({ url: string } | Bytes);

interface Bytes {
  source: ByteSource;
  /** The digests to compute on the way. */
  algorithms: Algorithm[];
  /** The digests of what was sent, given those computed. */
  digestsFrom(computed: Digests): Digests;
  /** The request is completed only once this has answered false. */
  isCalledOff?: Promise<boolean>;
}

/** The one sender: puts a file into an item exactly once, and records it in the journal. */
export async function sendFile(
  writer: Writer & { journal: Journal },
  item: HeldItem,
  payload: Payload,
): Promise<void> {
  const { connection, journal, holdings } = writer;
  const { client, session } = connection;
  const { path, name } = payload;
  const replaced = item.kind === 'artigo' ? item.content.findIndex((file) => file.name === name) : -1;
  const place =
    replaced < 0 ? { position: item.content.length } : { position: replaced, isReplacement: true as const };

  await writeOnce(writer, journal, 'url' in payload ? 0 : payload.source.size, async (announce) => {
    let file: SentFile | undefined;
    const intend = (facts: Pick<SentFile, 'size' | 'digests' | 'url'>): void => {
      const intended = { path, name, ...place, ...facts };
      announce({ is: 'send', smid: item.smid, file: intended });
      file = intended;
    };
    if ('url' in payload) {
      intend({ size: 0, digests: {}, url: payload.url });
      await client.saberes.attachUrl(item, payload.url);
    } else {
      const { size } = payload.source;
      if (size > LONG_UPLOAD_BYTES) await session.freshen(client.api.scope);
      const open = (): AsyncIterable<Uint8Array> => body(payload, (digests) => intend({ size, digests }));
      await client.saberes.attach(item, { ...payload.source, name, open });
    }
    // Whatever said yes before the body was whole cannot have stored it.
    if (!file) throw new Failure('upload_not_kept', { path });
    journal.write({ is: 'sent' });
    holdings.add(holdings.get(item.smid) ?? item, file);
  });
}

/**
 * The mucua stores nothing until the request's closing boundary, which follows the bytes. So the intent is due
 * only at their end: it then holds the digests, and a cut before it leaves nothing in doubt.
 */
async function* body(
  { source, algorithms, digestsFrom, isCalledOff }: Bytes,
  intend: (digests: Digests) => void,
): AsyncGenerator<Uint8Array> {
  const digests = digester(algorithms);
  let mustStop = false;
  const verdict = isCalledOff?.catch(() => true).then((answer) => (mustStop = answer));
  for await (const chunk of source.open()) {
    if (mustStop) break;
    yield chunk;
    digests.update(chunk);
  }
  if (await verdict) throw new Failure('upload_not_kept', { path: source.name });
  intend(digestsFrom(digests.finish()));
}
