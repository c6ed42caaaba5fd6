/** A request as the command that makes it, for people to paste. */
import { resolve } from 'node:path';
import { isWebAddress } from '../../domain/address.js';
import { type ColumnName, headerOf } from '../../domain/columns.js';
import { FIELDS, fieldText } from '../../domain/fields.js';
import type { ImportRequest } from '../../domain/import-request.js';

/** How its sheet is read. `midia edit` takes the same flags. */
export function sheetFlags({ sheet, columns = {}, encoding }: ImportRequest): string[] {
  const { additions, ...chosen } = columns;
  const mapped = [
    ...Object.entries(chosen).map(([name, header]) => `${headerOf(name as ColumnName)}=${header}`),
    ...(additions?.split('\n') ?? []).map((header) => `description+=${header}`),
  ];
  return [...each('--sheet', sheet), ...each('--column', mapped), ...each('--encoding', encoding)];
}

/** What follows `upload`, from any folder. It has no flag that shows more, since the folder may hold new files by now. */
export function uploadArguments(request: ImportRequest): string[] {
  const { paths, sheet, cwd = '/', fields } = request;
  const located = (path: string): string => (isWebAddress(path) ? path : resolve(cwd, path));
  const switches = {
    // No flag repeats what was left out on the screens.
    '--private': fields.is_public === false || hasChosenOut(request),
    '--folder-tags': request.usesFolderTags,
    '--web-copy': request.addsWebCopy,
    '--yt-dlp': request.usesYtDlp,
    '--strip-location': request.stripsLocation && !request.usesGps,
  };
  return [
    ...paths.map(located),
    ...sheetFlags({ ...request, sheet: sheet && located(sheet) }),
    ...FIELDS.flatMap(({ name }) => each(`--${name}`, name === 'is_public' ? '' : fieldText(fields, name))),
    ...each('--group', request.group),
    ...each('--exclude', request.exclude),
    ...Object.entries(switches).flatMap(([flag, isOn]) => (isOn ? flag : [])),
  ];
}

export function leavesOut(request: ImportRequest): boolean {
  return Boolean(request.exclude?.length) || hasChosenOut(request);
}

function hasChosenOut({ choices = {} }: ImportRequest): boolean {
  return Object.values(choices).some(({ isLeftOut }) => isLeftOut);
}

function each(flag: string, values: string | string[] = []): string[] {
  return [values].flat().flatMap((value) => (value ? [flag, value] : []));
}
