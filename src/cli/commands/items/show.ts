import { spawnSync } from 'node:child_process';
import { onFailure, recoverable } from '../../../domain/failure.js';
import {
  type ContentItem,
  fileLabel,
  type Saber,
  saberJson,
  type SaberKind,
  textFileOf,
} from '../../../domain/saber.js';
import { offlineOnly } from '../../../engine/catalog/offline.js';
import { readText } from '../../../engine/catalog/texts.js';
import type { Connection } from '../../../engine/connection.js';
import { directoryWithNames } from '../../../engine/places.js';
import { openOnDesktop, webPageOf } from '../../../engine/web-page.js';
import { copiesOf, thumbnailOf } from '../../../features/items/show.js';
import { lookUp, lookUpToShow } from '../../../features/search/look-up.js';
import { detailLines, type DetailRow, wrap } from '../../../present/columns.js';
import { explain } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { saberRows, titleOf } from '../../../present/items/saber.js';
import { holdersOf } from '../../../present/items/whereis.js';
import { safeLine, safeText } from '../../../present/safe.js';
import type { Action } from '../../definition.js';
import { awaitMucua } from '../../events.js';
import type { Invocation } from '../../invocation.js';
import type { MIDIA_SHOW_OPTIONS } from './definitions.js';

/** Longer lines are tiring to read. */
const READING_WIDTH = 100;

export async function showMidia(invocation: Invocation<typeof MIDIA_SHOW_OPTIONS>): Promise<void> {
  const { output, words, options, args, t } = invocation;
  const connection = await invocation.connection();
  const item = await awaitMucua(connection, lookUpToShow(connection, args[0] ?? '', 'midia'));
  // After an outage, asking for the names would only wait it out again.
  const listed = await directoryWithNames(output.copiedAt ? offlineOnly(connection) : connection, item);
  const link = webPageOf(item, listed, connection.site, words.locale);
  const rows = [...saberRows(item, listed, words), ...fileRows(item, item.content, words)];
  const picture = options.picture ? await thumbnailLines(invocation, connection, item) : [];
  if (output.format !== 'terminal') {
    const heading: DetailRow[] = [
      [t('field.title'), item.title],
      [t('field.description'), item.description],
    ];
    await output.lines(picture);
    return output.details([...heading, ...rows, [t('field.link'), link]], { ...saberJson(item), link });
  }
  const { width, style } = output;
  // The address is left whole, so that it can be clicked and copied.
  const blocks = [
    headingLines(invocation, item, width),
    detailLines(rows, width, style),
    picture,
    [safeLine(link)],
  ];
  await output.lines(spaced(blocks));
}

export async function showArtigo(invocation: Invocation): Promise<void> {
  const { output, words, args, t } = invocation;
  const connection = await invocation.connection();
  const item = await awaitMucua(connection, lookUpToShow(connection, args[0] ?? '', 'artigo'));
  // After an outage, asking for a text that was kept would only wait it out again.
  const kept =
    output.copiedAt &&
    !connection.choices.offline &&
    (await readText(offlineOnly(connection), item).catch(onFailure(['not_copied'], undefined)));
  const article = kept || (await awaitMucua(connection, readText(connection, item)));
  if (output.format === 'json') return output.json({ ...saberJson(item), ...article });
  // Tabs are harmless, and mean something in Markdown.
  if (!output.isTerminal) return output.write(article.text.split('\t').map(safeText).join('\t'));

  const { articleLines, withoutTitle } = await import('../../../present/items/article/article.js');
  const width = Math.min(output.width, READING_WIDTH);
  const { style } = output;
  const facts = [
    item.author ?? item.creator,
    words.format.date(item.date ?? item.created ?? ''),
    item.tags.join(', '),
    !item.is_public && t('saber.private'),
  ];
  const byline = wrap(safeLine(facts.filter(Boolean).join(' · ')), width).map(style.dim);
  const attachments = item.content.filter((file) => file !== textFileOf(item));
  const blocks = [
    [...headingLines(invocation, item, width), ...byline],
    withoutTitle(articleLines(article, width, style), item.title),
    detailLines(fileRows(item, attachments, words), width, style),
  ];
  await page(invocation, spaced(blocks));
}

function spaced(blocks: string[][]): string[] {
  return blocks
    .filter(({ length }) => length > 0)
    .flatMap((block, index) => (index ? ['', ...block] : block));
}

function headingLines({ output, words }: Invocation, item: Saber, width: number): string[] {
  const description = safeText(item.description).trim();
  return [
    ...wrap(safeLine(titleOf(item, words)), width).map(output.style.bold),
    ...(description ? wrap(description, width) : []),
  ];
}

/** Numbered as `detach`, `cover` and `caption` take them. */
function fileRows(item: Saber, files: ContentItem[], { t, format }: Words): DetailRow[] {
  return files.map((file) => [
    t('item.file', { number: item.content.indexOf(file) + 1 }),
    [fileLabel(file), file.size && format.bytes(file.size), file.caption].filter(Boolean).join(' · '),
  ]);
}

/** A missing picture is no reason to hide the rest. */
async function thumbnailLines(
  invocation: Invocation,
  connection: Connection,
  item: Saber,
): Promise<string[]> {
  const { output, words } = invocation;
  try {
    const [bytes, { printedPicture }] = await Promise.all([
      thumbnailOf(connection, item),
      import('../../picture.js'),
    ]);
    return await printedPicture(invocation, bytes);
  } catch (error) {
    const failure = recoverable(error);
    const reason = explain(failure, words).message;
    output.warn({ kind: failure.kind === 'not_found' ? 'item_no_picture' : 'picture_failed', reason });
    return [];
  }
}

export function whereis(kind: SaberKind): Action {
  return async (invocation): Promise<void> => {
    const { output, words, args } = invocation;
    const { t } = words;
    const connection = await invocation.connection();
    const item = await lookUp(connection, args[0] ?? '', kind);
    const files = await copiesOf(connection, item);
    if (output.format === 'json') return output.json({ items: files });
    await output.list({
      rows: files.flatMap((each) => holdersOf(each, words).map((holder) => ({ file: each.file, ...holder }))),
      columns: [
        { header: t('item.whereis.file'), value: ({ file }) => file ?? '', flexible: true },
        {
          header: t('item.whereis.holder'),
          value: ({ text }) => text,
          flexible: true,
        },
        { header: t('field.copy'), value: ({ copy }) => (copy?.here ? t('saber.local') : '') },
        { header: 'UUID', value: ({ copy }) => copy?.uuid ?? '', dim: true, optional: true },
      ],
      fields: ({ file, copy, standing }) => [file, copy?.description, copy?.uuid, standing],
      empty: t('item.whereis.none'),
    });
    if (!item.is_local) output.note(t('failure.no_local_copy.next', { ref: item.ref }));
  };
}

export function open(kind: SaberKind): Action {
  return async (invocation): Promise<void> => {
    const { output, words, args, host, t } = invocation;
    const connection = await invocation.connection();
    const item = await lookUpToShow(connection, args[0] ?? '', kind);
    const link = webPageOf(item, await directoryWithNames(connection, item), connection.site, words.locale);
    const opened = await openOnDesktop(host, link);
    if (!opened && output.isTerminal) output.note(t('item.no_browser'));
    await output.text(safeLine(link), { link, opened });
  };
}

/** The shell's statuses for a command that could not be run. */
const NOT_STARTED = [126, 127];

/** Prints `lines`, through $PAGER when they are taller than the terminal. An empty PAGER turns that off. */
async function page({ host, output }: Invocation, lines: string[]): Promise<void> {
  const { env, stdin, stdout } = host;
  const pager = (env.PAGER ?? 'less').trim();
  const fits = lines.length < (stdout.rows || Infinity);
  if (fits || !pager || !output.isTerminal || !stdin.isTTY || env.TERM === 'dumb') return output.lines(lines);
  output.progress?.clear();
  const { status, pid } = spawnSync(pager, {
    shell: true,
    cwd: host.cwd,
    env: { LESS: 'FRX', LESSCHARSET: 'utf-8', ...env },
    input: `${lines.join('\n')}\n`,
    stdio: ['pipe', 'inherit', env.PAGER ? 'inherit' : 'ignore'],
  });
  if (!pid || NOT_STARTED.includes(status ?? 0)) await output.lines(lines);
}
