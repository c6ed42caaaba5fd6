/** Editing many items: a plan that can be shown, then the writes. */
import { Failure } from '../../domain/failure.js';
import { changedFields, type FieldName, fieldText } from '../../domain/fields.js';
import { namesIn } from '../../domain/history.js';
import { isOrderToHide } from '../../domain/orders.js';
import type { Fields, Saber } from '../../domain/saber.js';
import { runBatch } from '../../engine/batch.js';
import { SABER_KINDS } from '../../engine/catalog/catalog.js';
import { type Connection, forTransfer } from '../../engine/connection.js';
import { publicHolders } from '../../engine/gate/holders.js';
import { asMember } from '../../engine/items.js';
import { placeFilter } from '../../engine/places.js';
import { recordAction } from '../../engine/record.js';
import { select } from '../search/select.js';
import { editFields, type LocationOptions, notStored } from './edit.js';

export interface EditRequest extends LocationOptions {
  fields?: Fields;
  addTags?: string[];
  /** As spelled, since an accent may make another word. */
  removeTags?: string[];
}

export interface Difference {
  field: FieldName;
  before: string;
  after: string;
}

export interface ItemEdit {
  item: Saber;
  /** `planned` until it is sent. */
  result: 'planned' | 'updated' | 'unchanged' | 'failed';
  changes: Fields;
  differences: Difference[];
  options?: LocationOptions;
  failure?: Failure;
  /** Sent, but the mucua ignored them and gave no error. */
  unstored?: FieldName[];
}

export interface EditManyOptions<Edit> {
  /** Its name in the history. */
  command?: string;
  onResult?(edit: Edit): unknown;
}

/** The fields that `request` gives to one item. */
export function fieldsFor(item: Saber, request: EditRequest): Fields {
  const fields = withTags(item, request);
  const isMarked = fields.tags?.some((tag) => isOrderToHide(tag) && !isAmong(tag, item.tags));
  return isMarked ? { is_public: false, ...fields } : fields;
}

function withTags(item: Saber, { fields, addTags = [], removeTags = [] }: EditRequest): Fields {
  if (addTags.length + removeTags.length === 0) return { ...fields };
  const remaining = (fields?.tags ?? item.tags).filter((tag) => !isAmong(tag, removeTags));
  return { ...fields, tags: [...remaining, ...addTags.filter((tag) => !isAmong(tag, remaining))] };
}

export function planEdits(items: Saber[], request: EditRequest): ItemEdit[] {
  if (request.fields?.title?.trim() === '') throw new Failure('title_needed', {});
  const { keepsLocation, stripsLocation, usesGps } = request;
  const options = { keepsLocation, stripsLocation, usesGps };
  return items.map((item) => {
    const edit = { ...planEdit(item, fieldsFor(item, request)), options };
    // Only its files can tell whether there is something to do.
    return (stripsLocation ?? usesGps) && item.content.length > 0 ? { ...edit, result: 'planned' } : edit;
  });
}

export function planEdit(item: Saber, wanted: Fields): ItemEdit {
  const changes = changedFields(item, wanted);
  const differences = namesIn(changes).map((field) => ({
    field,
    before: fieldText(item, field),
    after: fieldText(changes, field),
  }));
  return { item, result: differences.length > 0 ? 'planned' : 'unchanged', changes, differences };
}

/** In the archive and the blog, within `--galaxia` and `--mucua`. The new tags take the place of the first old one. */
export async function planTagRename(
  connection: Connection,
  old: string[],
  to: string[],
): Promise<{ edits: ItemEdit[]; isComplete: boolean }> {
  const place = await placeFilter(connection, connection.choices);
  // The mucua compares bytes, and an accent can be stored in two ways.
  const filters = old.every((tag) => /^[\w -]+$/.test(tag)) ? old.map((tag) => [tag]) : [undefined];
  const { items, isComplete } = await select(asMember(connection), {
    queries: SABER_KINDS.flatMap((kind) => filters.map((tags) => ({ kind, tags, ...place, isQuick: true }))),
    where: ({ tags }) => tags.some((tag) => isAmong(tag, old)),
  });
  const renamed = ({ tags }: Saber): string[] => [
    ...new Set(tags.flatMap((tag) => (isAmong(tag, old) ? to : tag))),
  ];
  return { edits: Array.from(items, (item) => planEdit(item, { tags: renamed(item) })), isComplete };
}

/** Sends the planned edits one at a time. One whose field has changed since the plan fails alone. */
export function editMany<Edit extends ItemEdit>(
  given: Connection,
  edits: Edit[],
  options: EditManyOptions<Edit> = {},
): Promise<{ results: Edit[]; actionId?: string }> {
  const { command = `${edits[0]?.item.kind ?? 'midia'} edit`, onResult } = options;
  const planned = edits.filter(({ result }) => result === 'planned');

  async function work(connection: Connection): Promise<{ results: Edit[]; actionId?: string }> {
    const sent = await runBatch<Edit, Edit>(connection, planned, {
      step: 'editing',
      nameOf: ({ item }) => item.title,
      async work(edit) {
        const {
          item,
          changed,
          unstored,
          cleaned = [],
        } = await editFields(connection, edit.item, edit.changes, {
          ...edit.options,
          asSeen: true,
        });
        if (unstored.length > 0)
          return { ...edit, result: 'failed', item, unstored, failure: notStored(unstored) };
        return { ...edit, result: changed.length + cleaned.length > 0 ? 'updated' : 'unchanged', item };
      },
      failed(edit, failure) {
        connection.action?.note({ subject: edit.item.title, failure });
        return { ...edit, result: 'failed', failure };
      },
      onResult,
    });
    const ended = new Map(planned.map((edit, index) => [edit, sent[index]]));
    return { results: edits.map((edit) => ended.get(edit) ?? edit), actionId: connection.action?.id };
  }
  return recordAction(forTransfer(given), command, work);
}

/** The public items that still show a file of those that these edits hid. */
export function stillShown(
  connection: Connection,
  edits: { item?: Saber; changes: Fields }[],
): Promise<Saber[]> {
  return publicHolders(
    connection,
    edits.flatMap(({ item, changes }) => (item && changes.is_public === false ? item : [])),
  );
}

/** Whether some edit publishes an item on a mucua that has a call for that, and none to take it back. */
export async function isPublishingFinal({ client }: Connection, edits: ItemEdit[]): Promise<boolean> {
  const kind = edits.find(({ changes }) => changes.status === 'published')?.item.kind;
  if (!kind || !(await client.saberes.hasPublishCall(kind))) return false;
  return !(await client.api.link.adapter?.describes?.(
    kind === 'midia' ? 'unpublishMidia' : 'unpublishArtigo',
    client.api,
  ));
}

function isAmong(tag: string, tags: string[]): boolean {
  return tags.some((other) => other.normalize('NFC') === tag.normalize('NFC'));
}
