/** The artigos' texts on this computer, for reading offline and for searching. */
import { failsAlone, Failure } from '../../domain/failure.js';
import { type ArtigoText, type Saber, textFileOf } from '../../domain/saber.js';
import { answerFile, textAnswerName } from '../../store/small-files.js';
import { readsAtOnce, runBatch } from '../batch.js';
import type { Connection } from '../connection.js';
import { memberOf, withCatalog } from './catalog.js';
import { cachedForOffline } from './offline.js';

interface StoredText extends ArtigoText {
  /** Absent from what an earlier bbx stored. */
  version?: string;
  /** For HTML: the words without their markup. */
  words?: string;
}

/** An artigo that has no file yet has an empty text. */
export async function readText(connection: Connection, artigo: Saber): Promise<ArtigoText> {
  if (artigo.content.length === 0) return { text: '', format: 'markdown' };
  if (!artigo.is_local) throw new Failure('no_local_copy', { title: artigo.title, ref: artigo.ref });
  const { text, format } = await cachedForOffline(
    connection,
    textAnswerName(artigo),
    () => download(connection, artigo),
    { isPublic: artigo.is_public },
  );
  return { text, format };
}

/** What a reader sees of the text, with no request. Empty for a midia, or a text that was never fetched. */
export function storedWords(connection: Connection, item: Saber): string {
  const stored = item.kind === 'artigo' ? storedText(connection, item) : undefined;
  if (!stored || (stored.version && stored.version !== textVersion(item))) return '';
  return stored.words ?? stored.text.replace(/\]\([^()\s]*\)|<[^<>]*>|[*[\]#]/g, '');
}

/** The present text with its markup, and without embedded pictures. `undefined` when it was not fetched. */
export function storedSource(connection: Connection, item: Saber): string | undefined {
  const stored = item.kind === 'artigo' ? storedText(connection, item) : undefined;
  if (stored?.version !== textVersion(item)) return undefined;
  return `${stored.words ?? ''} ${stored.text.replace(/;base64,[\w+/=]*/g, '')}`;
}

/** Fetches each text that this computer lacks in its present version. One that the mucua has lost is passed over. */
export async function fetchTexts(connection: Connection, items: Saber[]): Promise<number> {
  const lacking = items.filter(
    (item) =>
      item.kind === 'artigo' &&
      item.is_local &&
      item.content.length > 0 &&
      storedText(connection, item)?.version !== textVersion(item),
  );
  const member = memberOf(connection);
  const saved = await runBatch(connection, lacking, {
    step: 'texts',
    parallel: connection.client.api.scope.isBackground ? 1 : readsAtOnce(connection),
    async work(artigo) {
      const value = await download(connection, artigo);
      // After a logout meanwhile, a private text must not be stored.
      if (memberOf(connection) !== member) return false;
      const file = answerFile(connection.folders, artigo.is_public ? null : member, textAnswerName(artigo));
      file.write({ copiedAt: new Date().toISOString(), value });
      return true;
    },
    failed: () => false,
    stops: (failure) => !failsAlone(failure),
  });
  return saved.filter(Boolean).length;
}

export function fetchCatalogTexts(connection: Connection): Promise<number> {
  const artigos = withCatalog(connection, 'artigo', (catalog) =>
    Array.from(catalog.rows(), ({ line }) => catalog.itemIn(line)),
  );
  return fetchTexts(connection, artigos ?? []);
}

function textVersion(artigo: Saber): string {
  return (textFileOf(artigo) ?? artigo.content[0])?.hash_sum || (artigo.last_update ?? 'unknown');
}

function storedText(connection: Connection, artigo: Saber): StoredText | undefined {
  const texts = [...new Set([memberOf(connection), null])].flatMap(
    (asker) => answerFile<StoredText>(connection.folders, asker, textAnswerName(artigo)).read()?.value ?? [],
  );
  return texts.find(({ version }) => version === textVersion(artigo)) ?? texts[0];
}

async function download({ client }: Connection, artigo: Saber): Promise<StoredText> {
  const stored = { ...(await client.files.text(artigo)), version: textVersion(artigo) };
  if (stored.format !== 'html') return stored;
  const { DomUtils, parseDocument } = await import('htmlparser2');
  const spaced = stored.text.replace(/<(?:\/?(?:p|div|li|h\d|t[dh])|br)\b/gi, ' $&');
  return { ...stored, words: DomUtils.innerText(parseDocument(spaced).children) };
}
