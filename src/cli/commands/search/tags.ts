import type { ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import { parseTags } from '../../../domain/lists.js';
import { requireLogin } from '../../../engine/connection.js';
import { placeFilter } from '../../../engine/places.js';
import { topTags } from '../../../features/search/stats.js';
import { awaitMucua } from '../../events.js';
import type { Invocation } from '../../invocation.js';
import type { RENAME_OPTIONS, TAGS_OPTIONS } from './definitions.js';

export async function list(invocation: Invocation<typeof TAGS_OPTIONS>): Promise<void> {
  const { options, output, words, choices, t } = invocation;
  const limit = options.limit;
  const connection = await invocation.connection();
  const place = await placeFilter(connection, choices);
  const kind = options.blog ? 'artigo' : 'midia';
  await output.list({
    rows: await awaitMucua(connection, topTags(connection, kind, place, limit)),
    columns: [
      { header: t('tags.tag'), value: ({ tag }) => tag, flexible: true },
      { header: t('tags.count'), value: ({ count }) => words.format.number(count), alignRight: true },
    ],
    fields: ({ tag, count }) => [tag, count],
    empty: t('tags.none'),
  });
}

export async function rename(invocation: Invocation<typeof RENAME_OPTIONS>): Promise<ExitCode> {
  const { args, options, output } = invocation;
  const to = parseTags((options.to ?? '').normalize('NFC'));
  if (to.length === 0) throw new Failure('flag_missing', { flag: '--to' });
  const connection = await invocation.connection();
  await requireLogin(connection);
  const old = args.map((tag) => tag.trim());
  const { planTagRename } = await import('../../../features/items/edit-many.js');
  const { carryOut } = await import('../items/edit-many.js');
  const { edits, isComplete } = await planTagRename(connection, old, to);
  if (!isComplete) output.warn({ kind: 'search_incomplete' });
  if (edits.length === 0) output.warn({ kind: 'no_such_tag', tags: old.join(', ') });
  return carryOut(invocation, { connection, missing: [] }, edits, 'tags rename');
}
