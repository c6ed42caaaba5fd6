/** What the commands on many items share. */
import { type Failure, recoverable } from '../../../domain/failure.js';
import type { JsonObject } from '../../../domain/json.js';
import type { Saber, SaberKind } from '../../../domain/saber.js';
import { type Connection, requireLogin } from '../../../engine/connection.js';
import { stillShown } from '../../../features/items/edit-many.js';
import { lookUpMany, type Missing } from '../../../features/search/look-up.js';
import { explain, TO_DO } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import type { Invocation } from '../../invocation.js';
import { hideOnNeighbours } from '../../neighbours.js';
import { refsFrom } from '../../selection.js';

const SHOWN_BEFORE_ASKING = 10;

export interface Many {
  connection: Connection;
  items: Saber[];
  missing: Missing[];
}

/** One ref, typed out, is the form that asks nothing more and prints the item itself. */
export function isSingle({ args, options }: Invocation & { options: { dryRun?: true } }): boolean {
  return args.length === 1 && args[0] !== '-' && !options.dryRun;
}

/** Fixes the list, and warns of each ref that names nothing. */
export async function manyToChange(invocation: Invocation, kind: SaberKind): Promise<Many> {
  const refs = await refsFrom(invocation);
  const connection = await invocation.connection();
  if (refs.length === 0) return { connection, items: [], missing: [] };
  await requireLogin(connection);
  const { items, missing } = await lookUpMany(connection, refs, { kind });
  warnOfMissing(invocation, missing);
  return { connection, items, missing };
}

export function warnOfMissing({ output, words }: Invocation, missing: Missing[]): void {
  output.warnAll(
    missing.map(({ failure }) => ({
      kind: 'item_missing',
      cause: failure.kind,
      reason: explain(failure, words).message,
    })),
  );
}

/** A question must stay in sight of what it is about, so only `--dry-run` lists everything on a terminal. */
export async function firstFew<T>(
  { options, output, t }: Invocation & { options: { dryRun?: true } },
  things: T[],
  linesOf: (thing: T) => string[],
): Promise<void> {
  const shown = options.dryRun ? things : things.slice(0, SHOWN_BEFORE_ASKING);
  await output.lines(shown.flatMap(linesOf));
  const count = things.length - shown.length;
  if (count > 0) await output.lines([`${t('many.more', { count })} ${t('many.see_all')}`]);
}

export function resultJson(
  { ref, smid, title }: Pick<Saber, 'ref'> & Partial<Saber>,
  result: string,
  failure: Failure | undefined,
  words: Words,
): JsonObject {
  const reason = failure ? explain(failure, words).message : null;
  return { ref, smid: smid ?? null, title: title ?? null, result, reason };
}

export function noteWayBack({ output, t }: Invocation, id: string | undefined): void {
  if (id) output.note(t('many.way_back', { id }));
}

/** Syncs the neighbours, and warns. True when visitors can still reach a file through another item. */
export async function finishHiding(
  invocation: Invocation,
  edits: Parameters<typeof stillShown>[1],
): Promise<boolean> {
  const { output, words } = invocation;
  await hideOnNeighbours(
    invocation,
    edits.flatMap(({ item, changes }) => (item && changes.is_public === false ? item : [])),
  );
  try {
    const holders = await stillShown(await invocation.connection(), edits);
    output.warnAll(
      holders.map(({ title, kind: noun, ref }) => ({
        kind: 'gate_still_shown',
        cause: noun,
        title,
        noun,
        ref,
      })),
    );
    if (holders.length > TO_DO) output.warn({ kind: 'gate_many_shown' });
    return holders.length > 0;
  } catch (error) {
    output.warn({ kind: 'gate_holders_unknown', reason: explain(recoverable(error), words).message });
    return true;
  }
}
