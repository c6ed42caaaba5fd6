import { parse } from 'node:path';
import { type FactsOf, Failure, type FailureKind } from '../../domain/failure.js';
import type { FieldName } from '../../domain/fields.js';
import { DEFAULT_LOCALE, type Locale } from '../../domain/locale.js';
import type { Fields, Place, Saber } from '../../domain/saber.js';
import { readFrontMatter } from '../../files/front-matter.js';
import { isHtml } from '../../files/media-type.js';
import { safeName } from '../../files/safe-name.js';
import { shortDigest } from '../../store/downloads.js';
import { keepWriting } from '../../store/writings.js';
import type { Connection } from '../core/connection.js';
import { readFresh } from '../core/items.js';
import { planImport, type Reason, runImport } from '../import/index.js';

export interface PublishOptions {
  /** Settles how a date in the front matter is read. */
  locale?: Locale;
  /** The file that the text came from, which lends it a name and tells HTML from Markdown. */
  path?: string;
}

export interface Published {
  item: Saber;
  /** False when the mucua already had this very text. */
  isNew: boolean;
  unstored: FieldName[];
}

/** Publishes a text as an import of one file, so that trying again after any failure never makes two artigos. */
export async function publishArtigo(
  connection: Connection,
  fields: Fields,
  text: string,
  place?: Place,
  { locale = DEFAULT_LOCALE, path }: PublishOptions = {},
): Promise<Published> {
  if (text.trim() === '') throw new Failure('text_empty', {});
  const front = readFrontMatter(text, locale);
  const stem = path && parse(path).name;
  const title = fields.title?.trim() || front.fields.title || headingOf(front.body) || stem;
  if (!title) throw new Failure('title_needed', {});

  const name = safeName(`${stem ?? title}.${path && isHtml(path) ? 'html' : 'md'}`, 'artigo');
  const writing = keepWriting(connection.store.folders, name, text, shortDigest(text));
  const plan = await planImport(connection, {
    paths: [writing.path],
    fields: { ...fields, title, type: undefined },
    asArtigos: true,
    locale,
    place: place && { galaxia: place.galaxia_smid, mucua: place.mucua_smid },
  });
  const { entries, stoppedBy, unstored } = await runImport(connection, plan);
  const [entry] = entries;
  if (stoppedBy) throw stoppedBy;
  if (!entry?.item || entry.result === 'failed') throw failureOf(entry?.reason);
  writing.discard();
  const item = await readFresh(connection, entry.item);
  return { item, isNew: entry.result === 'uploaded', unstored };
}

function headingOf(body: string): string | undefined {
  return /^#{1,6}[ \t]+(.+)/.exec(body.trimStart())?.[1]?.replace(/ #+$/, '').trim();
}

function failureOf(reason: Reason | undefined): Failure {
  return reason?.is === 'failure'
    ? new Failure(reason.kind, reason.facts as FactsOf<FailureKind>)
    : new Failure('internal', { detail: JSON.stringify(reason) });
}
