import { EventEmitter } from 'node:events';
import { Failure, isFailure, isOutage } from '../../domain/failure.js';
import type { JsonObject } from '../../domain/json.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import {
  DEFAULT_PER_PAGE,
  hasRecordFilters,
  orderOf,
  type Page,
  RECORD_FILTERS,
  type SearchQuery,
} from '../../domain/search.js';
import { wordsOf } from '../../domain/text.js';
import { decodeSaber } from '../../sdk/decode.js';
import type { MucuaFolders } from '../../store/folders.js';
import type { CacheFile } from '../../store/json-file.js';
import { type Answer, answerFile } from '../../store/small-files.js';
import type { Connection } from '../connection.js';
import { memberOf } from './catalog.js';

/** Reads only what is on this computer, and emits no event. A screen shows this while the mucua is asked. */
export function offlineOnly(connection: Connection): Connection {
  return { ...connection, choices: { ...connection.choices, offline: true }, events: new EventEmitter() };
}

/**
 * Asks the mucua, and uses `copied` only with `--offline` or in an outage, never after a refusal. `missing` is
 * the failure for `--offline` when nothing was copied.
 */
export async function liveOrOffline<T>(
  connection: Connection,
  live: () => Promise<T>,
  copied: () => Answer<T> | undefined,
  missing: 'no_catalog' | 'not_copied',
): Promise<T> {
  let outage: Failure | undefined;
  if (!connection.choices.offline) {
    try {
      return await live();
    } catch (error) {
      if (!isOutage(error)) throw error;
      outage = error;
    }
  }
  const answer = copied();
  if (!answer) throw outage ?? new Failure(missing, {});
  connection.events.emit('offline', answer.copiedAt);
  return answer.value;
}

/**
 * Caches the last answer of `fetch`, which must be plain JSON, for `--offline` and outages. A member's
 * answer is removed at logout, unless it `isPublic`.
 */
export function cachedForOffline<T>(
  connection: Connection,
  name: string,
  fetch: () => Promise<T>,
  { isPublic = false } = {},
): Promise<T> {
  const { folders } = connection;
  const member = memberOf(connection);
  const files = [...new Set([member, null])].map((asker) => answerFile<T>(folders, asker, name));

  async function live(): Promise<T> {
    const value = await fetch().catch((error: unknown) => {
      if (isFailure(error, 'not_found', 'not_allowed')) for (const file of files) file.remove();
      throw error;
    });
    // After a login or logout meanwhile, bbx cannot know whose answer this is.
    if (memberOf(connection) === member) {
      files.at(isPublic ? -1 : 0)?.write({ copiedAt: new Date().toISOString(), value });
    }
    return value;
  }
  const latest = (): Answer<T> | undefined =>
    files
      .flatMap((file) => file.read() ?? [])
      .sort((first, second) => second.copiedAt.localeCompare(first.copiedAt))[0];
  return liveOrOffline(connection, live, latest, 'not_copied');
}

const MOST_PAGES = 8;
const MOST_ITEMS = 300;

interface RecentPage extends Page<JsonObject> {
  key: string;
  kind: SaberKind;
  copiedAt: string;
}

export function saveRecentPage(connection: Connection, query: SearchQuery, page: Page<Saber>): void {
  if (page.items.length > MOST_ITEMS) return;
  const { item_count, page_count } = page;
  const key = keyOfQuery(query);
  const copiedAt = new Date().toISOString();
  const latest = {
    key,
    kind: query.kind,
    copiedAt,
    item_count,
    page_count,
    items: page.items.map(({ raw }) => raw),
  };
  let itemCount = 0;
  const value = [latest, ...recentPages(connection).filter((each) => each.key !== key)]
    .slice(0, MOST_PAGES)
    .filter(({ items }) => (itemCount += items.length) <= MOST_ITEMS);
  recentPagesFile(connection.folders, memberOf(connection)).write({ copiedAt, value });
}

export function recentPage(connection: Connection, query: SearchQuery): Answer<Page<Saber>> | undefined {
  const page = recentPages(connection).find(({ key }) => key === keyOfQuery(query));
  if (!page) return undefined;
  const { copiedAt, item_count, page_count } = page;
  return { copiedAt, value: { items: itemsOf(page), item_count, page_count } };
}

export function recentItem(connection: Connection, kind: SaberKind, id: string): Answer<Saber> | undefined {
  for (const page of recentPages(connection).filter((each) => each.kind === kind)) {
    const value = itemsOf(page).find(({ smid, slug }) => smid === id || slug === id);
    if (value) return { copiedAt: page.copiedAt, value };
  }
  return undefined;
}

export function forgetRecentPages(folders: MucuaFolders, member: string | null): void {
  for (const asker of [member, null]) recentPagesFile(folders, asker).remove();
}

function recentPages(connection: Connection): RecentPage[] {
  return recentPagesFile(connection.folders, memberOf(connection)).read()?.value ?? [];
}

function recentPagesFile(folders: MucuaFolders, member: string | null): CacheFile<Answer<RecentPage[]>> {
  return answerFile(folders, member, 'recent pages');
}

function itemsOf({ kind, items }: RecentPage): Saber[] {
  return items.flatMap((record) => decodeSaber(kind, record) ?? []);
}

function keyOfQuery(query: SearchQuery): string {
  const { kind, keywords, type, tags = [], creator, galaxia_smid, mucua_smid } = query;
  const { sort = 'created', page = 1, perPage = DEFAULT_PER_PAGE } = query;
  const filters: unknown[] = [type, tags, creator, galaxia_smid, mucua_smid];
  if (hasRecordFilters(query)) filters.push(...RECORD_FILTERS.map((name) => query[name]));
  return JSON.stringify([kind, wordsOf(keywords), filters, sort, orderOf(query), page, perPage]);
}
