import { topTags } from '../../../usecases/browse/index.js';
import { placeFilter } from '../../../usecases/core/places.js';
import { awaitMucua } from '../../events.js';
import type { Invocation } from '../../invocation.js';
import type { TAGS_OPTIONS } from './definitions.js';

export async function tags(invocation: Invocation<typeof TAGS_OPTIONS>): Promise<void> {
  const { options, output, words, choices } = invocation;
  const limit = options.limit;
  const connection = await invocation.connection();
  const place = await placeFilter(connection, choices);
  const kind = options.blog ? 'artigo' : 'midia';
  await output.list({
    rows: await awaitMucua(connection, topTags(connection, kind, place, limit)),
    columns: [
      { header: words.t('tags.tag'), value: ({ tag }) => tag, flexible: true },
      { header: words.t('tags.count'), value: ({ count }) => words.format.number(count), alignRight: true },
    ],
    fields: ({ tag, count }) => [tag, count],
    empty: words.t('tags.none'),
  });
}
