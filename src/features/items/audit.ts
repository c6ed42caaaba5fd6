import type { Sample } from '../../domain/audit.js';
import { positionIn } from '../../domain/geojson.js';
import { fileLabel, type Saber } from '../../domain/saber.js';
import { type Connection, forTransfer } from '../../engine/connection.js';
import { PrivateBytes } from '../../engine/gate/holders.js';
import type { Missing } from '../search/look-up.js';
import { CompressedItems, select, type Selection } from '../search/select.js';
import type { FilesRead } from './audit-files.js';
import { auditedItemOf, type Finding, findingsIn } from './audit-records.js';

export type { Finding } from './audit-records.js';

export interface Audit {
  findings: Finding[];
  count: number;
  missing: Missing[];
  isComplete: boolean;
  /** Only when the files were asked for. `elsewhere` counts the items with no local copy to read. */
  files?: Pick<FilesRead, 'read' | 'unverified' | 'unchecked'> & { elsewhere: number };
  /** With them, the smids of the public items whose location field holds coordinates. That may be intended, so it is not a finding. */
  placed?: string[];
}

/** Looks for problems in the chosen records and, with `files`, in their bytes. It writes nothing. */
export async function auditItems(
  connection: Connection,
  selection: Selection,
  { files, sample = { share: 1 } }: { files?: boolean; sample?: Sample } = {},
): Promise<Audit> {
  const { items, missing, isComplete } = await select(connection, selection);
  const chosen = { count: items.length, missing, isComplete };
  const exposed = exposedAmong(connection, items);
  if (!files) return { ...chosen, findings: [...exposed, ...findingsIn(items)] };

  const placed: string[] = [];
  for (const { smid, is_public, location } of items) if (is_public && positionIn(location)) placed.push(smid);
  const { readFiles } = await import('./audit-files.js');
  const { picked, elsewhere } = pickSample(items, sample);
  const { findings, digests, ...counts } = await readFiles(forTransfer(connection), picked);
  const withBadFile = new Set(
    [
      ...findings.flatMap((finding) => (finding.kind === 'location' ? [] : finding.items)),
      ...counts.unchecked.map(({ item }) => item),
    ].map(({ ref }) => ref),
  );
  return {
    ...chosen,
    findings: [...exposed, ...findingsIn(items, digests, withBadFile), ...findings],
    files: { ...counts, elsewhere },
    placed,
  };
}

/** The public items that show a file of a private one, whether that was chosen too or is in the catalogue. */
function exposedAmong(connection: Connection, items: Iterable<Saber>): Finding[] {
  const privateBytes = PrivateBytes.known(connection);
  for (const item of items) privateBytes.add(item);
  const findings: Finding[] = [];
  for (const item of items) {
    const files = privateBytes.shownIn(item).map(fileLabel);
    if (files.length > 0) findings.push({ kind: 'exposed', files, items: [auditedItemOf(item)] });
  }
  return findings;
}

/** Of the items with files here, each has the same chance, so that nightly samples reach them all in time. */
function pickSample(items: Iterable<Saber>, sample: Sample): { picked: CompressedItems; elsewhere: number } {
  let [left, elsewhere] = [0, 0];
  for (const { content, is_local } of items) {
    if (content.length > 0 && is_local) left++;
    else if (content.length > 0) elsewhere++;
  }
  let wanted = 'share' in sample ? Math.ceil(left * sample.share) : sample.count;
  const picked = new CompressedItems();
  for (const item of items) {
    if (item.content.length === 0 || !item.is_local || Math.random() * left-- >= wanted) continue;
    picked.add(item);
    wanted--;
  }
  return { picked, elsewhere };
}
