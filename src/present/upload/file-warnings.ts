import { dirname } from 'node:path';
import { isPrivateTag } from '../../domain/field-words.js';
import { positionIn } from '../../domain/geojson.js';
import { type Entry, isPublic } from '../../features/upload/entry.js';
import type { ImportPlan } from '../../features/upload/plan.js';
import { isSheet } from '../../files/media-type.js';
import type { Words } from '../i18n.js';

/** Past this, the list of results and the report name the rest. */
const MOST_NAMED = 20;

/** Names the files that could show more than was meant, and those that are hidden or left out for that reason. */
export function fileWarnings(
  { entries, request, sheet, deadLinks = [] }: ImportPlan,
  { t }: Words,
): string[] {
  const planned = entries.filter(({ result }) => result === 'planned');
  const paths = (holds: (entry: Entry) => unknown, among: readonly Entry[] = planned): string[] => [
    ...new Set(among.filter(holds).map(({ path }) => path)),
  ];
  const inFile = paths(({ becomes }) => becomes?.hasGps);
  const beside = paths(({ becomes }) => becomes?.sidecarsWithPosition && !becomes.hasGps);
  const sheets = paths(({ path, origin }) => isSheet(path) && origin?.location && !origin.isNamed);
  const lists = {
    gps_published: request.usesGps ? [...inFile, ...beside] : [],
    gps_stripped: request.stripsLocation ? inFile : [],
    gps_kept: request.stripsLocation || request.usesGps ? [] : inFile,
    gps_beside: request.usesGps ? [] : beside,
    coordinates: paths(
      (entry) => isPublic(entry) && !request.usesGps && positionIn(entry.becomes?.fields.location),
    ),
    private_folder: paths((entry) => isPublic(entry) && !request.usesFolderTags && inPrivateFolder(entry)),
    unread: paths(({ becomes }) => becomes?.isUnread),
    marked_hidden: paths(({ becomes, part }) => becomes?.mark === 'hides' && !part?.lead),
    marked_shown: paths(({ becomes, part }) => becomes?.mark === 'overruled' && !part?.lead),
    hidden_rows: paths(({ row }) => row?.isHidden, entries),
    note_pictures: paths(({ part }) => part?.by === 'note' && part.lead),
    dead_links: deadLinks.map(({ path, target }) => `${target} (${path})`),
    sheets_unread: sheets.length < planned.length ? sheets : [],
    resent: paths(({ wasDeleted }) => wasDeleted),
    unlisted: sheet?.unlisted ?? [],
  };
  return (Object.keys(lists) as (keyof typeof lists)[]).flatMap((kind) => {
    const count = lists[kind].length;
    const more = count > MOST_NAMED ? [t('upload.and_more', { count: count - MOST_NAMED })] : [];
    const names = [...lists[kind].slice(0, MOST_NAMED), ...more].join(', ');
    return count > 0 ? t(`upload.${kind}`, { count, names }) : [];
  });
}

function inPrivateFolder({ path, origin }: Entry): boolean {
  return origin?.url === undefined && dirname(path).split('/').some(isPrivateTag);
}
