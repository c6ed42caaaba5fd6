import { Failure } from '../../../domain/failure.js';
import { fieldsFrom } from '../../../domain/fields.js';
import type { Saber } from '../../../domain/saber.js';
import { prefetchDescription } from '../../../engine/adapter.js';
import {
  editMany,
  type EditRequest,
  isPublishingFinal,
  planEdits,
  stillShown,
} from '../../../features/items/edit-many.js';
import { lookUpMany } from '../../../features/search/look-up.js';
import type { App } from '../../app.js';
import { askUntilValid } from '../../kit/ask.js';
import { batchReport } from '../../kit/batch-report.js';
import { firstTitles } from '../../kit/first-titles.js';
import type { FormField } from '../../kit/form-row.js';
import { Watched } from '../../state/watched.js';
import { itemFields, tagsInUse } from './item-fields.js';

const CHANGED_OTHERWISE = ['tags', 'is_public', 'status'];

/** What to do to every item, and its name. */
interface BulkEdit {
  label: string;
  request: EditRequest;
}

/** Asks what to change in all of `items`, then changes it in the background. False when dismissed. */
export async function askAndEdit(app: App, items: Saber[]): Promise<boolean> {
  const words = app.words.get();
  const { t } = words;
  const title = t('bulk.edit', { count: items.length });
  const set = (label: string, fields: EditRequest['fields']): { label: string; value(): BulkEdit } => ({
    label,
    value: () => ({ label, request: { fields } }),
  });
  void prefetchDescription(app.connection);
  const choose = await app.dialogs.choose<() => BulkEdit | Promise<BulkEdit | undefined>>(title, [
    { label: `${t('bulk.add_tags')}…`, value: () => askTags(app, items) },
    { label: `${t('bulk.remove_tag')}…`, value: () => chooseTag(app, items) },
    set(t('bulk.private'), { is_public: false }),
    set(t('bulk.public'), { is_public: true }),
    set(t('bulk.draft'), { status: 'draft' }),
    set(t('bulk.published'), { status: 'published' }),
    ...itemFields(items.every(({ kind }) => kind === 'midia') ? 'midia' : 'artigo', {}, words)
      .filter(({ name }) => !CHANGED_OTHERWISE.includes(name))
      .map((field) => ({ label: `${field.label}…`, value: () => askValue(app, field) })),
  ]);
  const edit = await choose?.();
  if (!edit) return false;
  const edits = planEdits(items, edit.request);
  const isFinal =
    edit.request.fields?.status === 'published' &&
    (await app.wait((connection) => isPublishingFinal(connection, edits)));
  const text = firstTitles(items, words) + (isFinal ? `\n${t('bulk.publishing_is_final')}` : '');
  if (!(await app.confirm(`${title}?`, edit.label, text))) return false;

  app.jobs.start({
    kind: 'change',
    title: `${title}: ${edit.label}`,
    async run(connection) {
      // A mark may be old, so "nothing to change" is believed only of a fresh record.
      const refs = edits.filter(({ result }) => result === 'unchanged').map(({ item }) => item.ref);
      const fresh = await lookUpMany(connection, refs);
      const planned = [
        ...edits.filter(({ result }) => result === 'planned'),
        ...planEdits(fresh.items, edit.request),
      ];
      const { results, actionId } = await editMany(connection, planned);
      const count = results.filter(({ result }) => result === 'updated').length;
      const missing = fresh.missing.map(({ ref, failure }) => ({ item: { title: ref }, failure }));
      const shown = (await stillShown(connection, results)).map((item) => ({
        item,
        failure: new Failure('still_shown', {}),
      }));
      return batchReport(
        [...results, ...missing, ...shown],
        (ended) => ended.t('many.updated', { count }),
        count > 0 ? actionId : undefined,
      );
    },
  });
  return true;
}

/** One value for a field of every item. An empty one clears the field. */
async function askValue(
  app: App,
  { name, label, hint, options, required }: FormField,
): Promise<BulkEdit | undefined> {
  const { t, locale } = app.words.get();
  const editOf = (value: string, shown = value): BulkEdit => ({
    label: `${label}: ${shown.trim() || t('sheet.edit.cleared')}`,
    request: { fields: fieldsFrom({ [name]: value }, locale) },
  });
  if (options)
    return app.dialogs.choose(
      label,
      options.map((each) => ({ ...each, value: editOf(each.value, each.label) })),
    );
  const text = required ? undefined : [hint, t('bulk.empty_clears')].filter(Boolean).join(' ');
  return askUntilValid(app, label, { text }, (typed) =>
    required && !typed.trim() ? undefined : editOf(typed),
  );
}

async function askTags(app: App, [first]: Saber[]): Promise<BulkEdit | undefined> {
  const { t, locale } = app.words.get();
  const known = new Watched<string[]>([]);
  // Typing never waits for them, and goes on without.
  tagsInUse(app.connection, first?.kind ?? 'midia').then(
    (tags) => known.set(tags),
    () => undefined,
  );
  const typed = await app.dialogs.ask(t('bulk.add_tags'), '', { text: t('form.hint.tags'), known });
  const addTags = fieldsFrom({ tags: typed }, locale).tags ?? [];
  return addTags.length > 0
    ? { label: `${t('bulk.add_tags')}: ${addTags.join(', ')}`, request: { addTags } }
    : undefined;
}

async function chooseTag(app: App, items: Saber[]): Promise<BulkEdit | undefined> {
  const { t, format } = app.words.get();
  const counts = new Map<string, number>();
  for (const tag of items.flatMap(({ tags }) => tags)) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  const options = [...counts]
    .sort((first, second) => second[1] - first[1])
    .map(([tag, count]) => ({ label: tag, note: format.number(count), value: tag }));
  const tag = await app.dialogs.choose(t('bulk.remove_tag'), options);
  return tag === undefined
    ? undefined
    : { label: `${t('bulk.remove_tag')}: ${tag}`, request: { removeTags: [tag] } };
}
