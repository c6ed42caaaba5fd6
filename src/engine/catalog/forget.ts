/** Takes out of the catalogue and the cache what bbx's own writes made untrue, and what is private at logout. */
import { existsSync } from 'node:fs';
import type { Named } from '../../domain/directory.js';
import { codeOf, isFailure } from '../../domain/failure.js';
import type { SaberKind } from '../../domain/saber.js';
import type { SaberNews } from '../../sdk/api.js';
import {
  type CatalogChange,
  catalogFolder,
  CatalogWriter,
  ChangeLog,
  forgetUnsaved,
  removeCatalog,
  removeKind,
  removePartFiles,
  storedHeader,
} from '../../store/catalog-file.js';
import type { MucuaFolders } from '../../store/folders.js';
import { ignoreDiskErrors } from '../../store/json-file.js';
import { forgetSeenChanges, privateSmids, readings } from '../../store/seen-changes.js';
import {
  answerFile,
  forgetPrivateDownloads,
  learnedFile,
  documentsAnswerName,
  removeMembersAnswers,
  textAnswerName,
} from '../../store/small-files.js';
import type { Connection } from '../connection.js';
import { Catalog, SABER_KINDS, unlessDamaged } from './catalog.js';
import { forgetRecentPages } from './offline.js';

/** Listens to the SDK, so that bbx's own edits and deletions show in the catalogue at once. */
export function changeRecorder(
  folders: MucuaFolders,
  member: () => string | null,
): (news: SaberNews) => void {
  const awaited = new Set<string>();

  function record({ id, event, item }: SaberNews): void {
    const { kind, smid, galaxia_smid, mucua_smid } = id;
    // A read matters only when it shows the result of a write.
    if (!awaited.delete(smid) && event === 'read') return;
    if (event === 'writing') awaited.add(smid);
    forgetRecentPages(folders, member());
    if (kind === 'artigo' && (event === 'deleted' || item?.is_public === false)) {
      for (const asker of event === 'deleted' ? [null, member()] : [null])
        answerFile(folders, asker, textAnswerName(id)).remove();
    }
    if (event === 'deleted') answerFile(folders, member(), documentsAnswerName(id)).remove();
    if (!storedHeader(folders, kind)) return;
    const latest = event === 'deleted' ? null : item?.raw;
    new ChangeLog(folders, kind).append({
      smid,
      galaxia_smid,
      mucua_smid,
      record: latest,
      isStale: event === 'writing',
    });
  }

  return (news) => ignoreDiskErrors(() => record(news));
}

/** Takes out of the cache whatever needed a login. Public items stay, as a visitor's catalogue. */
export function forgetPrivate(folders: MucuaFolders): void {
  forgetPrivateDownloads(folders);
  forgetUnsaved(folders);
  if (existsSync(catalogFolder(folders))) forgetPrivateRecords(folders);
  const learned = learnedFile(folders);
  const listed = learned.read()?.directory;
  const isShown = ({ is_public }: Named): boolean => is_public !== false;
  if (listed) {
    learned.merge({
      directory: { galaxias: listed.galaxias.filter(isShown), mucuas: listed.mucuas.filter(isShown) },
    });
  }
}

/** The records, the articles read and every cached answer. */
export function clearCatalog({ folders }: Connection): void {
  removeCatalog(folders);
}

/** The smids of the items that are private now, or were at some change on record. */
export function hiddenInCatalog(folders: MucuaFolders): Set<string> {
  const hidden = privateSmids(folders);
  for (const kind of SABER_KINDS) {
    const catalog = Catalog.open(folders, kind, storedHeader(folders, kind)?.member ?? null);
    unlessDamaged(() => {
      for (const { summary } of catalog?.entries() ?? []) if (!summary.is_public) hidden.add(summary.smid);
    });
    catalog?.close();
  }
  return hidden;
}

function forgetPrivateRecords(folders: MucuaFolders): void {
  removeMembersAnswers(folders);
  removePartFiles(folders);
  if (readings(folders).length > 0) {
    const hidden = hiddenInCatalog(folders);
    forgetSeenChanges(folders, (smid) => hidden.has(smid));
  }
  for (const kind of SABER_KINDS) {
    let stale: CatalogChange[] = [];
    try {
      stale = rewriteWithPublicOnly(folders, kind);
    } catch (error) {
      if (!codeOf(error) && !isFailure(error)) throw error;
      removeKind(folders, kind);
    }
    const log = new ChangeLog(folders, kind);
    log.remove();
    for (const change of stale) log.append(change);
  }
}

/** Gives the public items that the next update must still ask for. */
function rewriteWithPublicOnly(folders: MucuaFolders, kind: SaberKind): CatalogChange[] {
  const catalog = Catalog.open(folders, kind, null);
  const stale: CatalogChange[] = [];
  let writer: CatalogWriter | undefined;
  try {
    if (!catalog) removeKind(folders, kind);
    if (!catalog || (catalog.isOwn && catalog.changes.size === 0)) return stale;
    writer = new CatalogWriter(folders, kind);
    for (const { line, summary } of catalog.rows()) {
      const { smid, galaxia_smid, mucua_smid } = summary;
      writer.add(line);
      if (catalog.changes.get(smid)?.isStale) stale.push({ smid, galaxia_smid, mucua_smid, isStale: true });
    }
    writer.commit({ ...catalog.header, member: null });
    return stale;
  } finally {
    writer?.close();
    catalog?.close();
  }
}
