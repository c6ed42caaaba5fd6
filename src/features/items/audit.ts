import type { Sample } from '../../domain/audit.js';
import { positionIn } from '../../domain/geojson.js';
import type { Saber } from '../../domain/saber.js';
import { type Connection, forTransfer } from '../../engine/connection.js';
import { CompressedItems, type Missing, type Selection, selectMany } from '../search/select.js';
import type { FilesRead } from './audit-files.js';
import { type Finding, findingsIn } from './audit-records.js';

export type { Finding } from './audit-records.js';

export interface Audit {
  findings: Finding[];
  count: number;
  missing: Missing[];
  isComplete: boolean;
  /** Only when the files were asked for. `elsewhere` counts the items with no local copy to read. */
  files?: Pick<FilesRead, 'read' | 'unverified' | 'unchecked'> & { elsewhere: number };
  /** With them, the smids of the public items whose location field holds coordinates. It may be meant, so it is no finding. */
  placed?: string[];
}

/** Looks for problems in the chosen records and, with `files`, in their bytes. It writes nothing. */
export async function auditItems(
  connection: Connection,
  selection: Selection,
  { files, sample = { share: 1 } }: { files?: boolean; sample?: Sample } = {},
): Promise<Audit> {
  const { items, missing, isComplete } = await selectMany(connection, selection);
  const chosen = { count: items.length, missing, isComplete };
  if (!files) return { ...chosen, findings: findingsIn(items) };

  const placed: string[] = [];
  for (const { smid, is_public, location } of items) if (is_public && positionIn(location)) placed.push(smid);
  const { readFiles } = await import('./audit-files.js');
  const { drawn, elsewhere } = draw(items, sample);
  const { findings, digests, ...counts } = await readFiles(forTransfer(connection), drawn);
  const unsound = new Set(
    [
      ...findings.flatMap((finding) => (finding.kind === 'location' ? [] : finding.items)),
      ...counts.unchecked.map(({ item }) => item),
    ].map(({ ref }) => ref),
  );
  return {
    ...chosen,
    findings: [...findingsIn(items, digests, unsound), ...findings],
    files: { ...counts, elsewhere },
    placed,
  };
}

/** Of the items with files here, each has the same chance, so that nightly samples come to cover them all. */
function draw(items: Iterable<Saber>, sample: Sample): { drawn: CompressedItems; elsewhere: number } {
  let [left, elsewhere] = [0, 0];
  for (const { content, is_local } of items) {
    if (content.length > 0 && is_local) left++;
    else if (content.length > 0) elsewhere++;
  }
  let wanted = 'share' in sample ? Math.ceil(left * sample.share) : sample.count;
  const drawn = new CompressedItems();
  for (const item of items) {
    if (item.content.length === 0 || !item.is_local || Math.random() * left-- >= wanted) continue;
    drawn.add(item);
    wanted--;
  }
  return { drawn, elsewhere };
}
