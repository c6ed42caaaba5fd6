/** What keeps the catalogue honest between updates. */
import { codeOf, isFailure } from '../../domain/failure.js';
import type { Named } from '../../domain/network.js';
import type { SaberId, SaberKind } from '../../domain/saber.js';
import type { SaberNews } from '../../sdk/api.js';
import { answerFile, removeMembersAnswers } from '../../store/catalog-answers.js';
import { ChangeLog } from '../../store/catalog-changes.js';
import {
  CatalogWriter,
  removeCatalog,
  removeDrafts,
  removeKind,
  storedHeader,
} from '../../store/catalog-file.js';
import { forgetPrivateIndexRows } from '../../store/downloads.js';
import type { MucuaFolders } from '../../store/folders.js';
import { tolerating } from '../../store/json-file.js';
import { learnedFile } from '../../store/learned.js';
import type { Connection } from '../core/connection.js';
import { Catalog, SABER_KINDS } from './catalog.js';
import { forgetPages } from './remember.js';

/** The name under which an artigo's text is remembered. */
export function textAnswerName({ smid }: SaberId): string {
  return `text of ${smid}`;
}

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
    forgetPages(folders, member());
    if (kind === 'artigo' && (event === 'deleted' || item?.is_public === false)) {
      for (const asker of event === 'deleted' ? [null, member()] : [null])
        answerFile(folders, asker, textAnswerName(id)).remove();
    }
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

  return (news) => tolerating(() => record(news));
}

/** Takes out of the cache whatever needed a login. Public items stay, as a visitor's catalogue. */
export function forgetPrivate(folders: MucuaFolders): void {
  removeMembersAnswers(folders);
  removeDrafts(folders);
  forgetPrivateIndexRows(folders);
  for (const kind of SABER_KINDS) {
    try {
      keepOnlyPublic(folders, kind);
    } catch (error) {
      if (!codeOf(error) && !isFailure(error)) throw error;
      removeKind(folders, kind);
    }
    new ChangeLog(folders, kind).remove();
  }
  const learned = learnedFile(folders);
  const listed = learned.read()?.directory;
  const isShown = ({ is_public }: Named): boolean => is_public !== false;
  if (listed) {
    learned.merge({
      directory: { galaxias: listed.galaxias.filter(isShown), mucuas: listed.mucuas.filter(isShown) },
    });
  }
}

/** The records, the articles read and every remembered answer. */
export function clearCatalog({ folders }: Connection): void {
  removeCatalog(folders);
}

function keepOnlyPublic(folders: MucuaFolders, kind: SaberKind): void {
  const catalog = Catalog.open(folders, kind, null);
  if (!catalog) return removeKind(folders, kind);
  let writer: CatalogWriter | undefined;
  try {
    if (catalog.isOwn && catalog.changes.size === 0) return;
    writer = new CatalogWriter(folders, kind);
    for (const { line } of catalog.rows()) writer.add(line);
    const isCurrent = [...catalog.changes.values()].every(({ isStale }) => !isStale);
    writer.commit({ ...catalog.header, member: null, isComplete: catalog.header.isComplete && isCurrent });
  } finally {
    writer?.close();
    catalog.close();
  }
}
