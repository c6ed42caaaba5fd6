/** What only the bytes show. Each file is fetched, judged and dropped. */
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isFailure, toFailure } from '../../domain/failure.js';
import { type ContentItem, fileLabel, type Saber } from '../../domain/saber.js';
import { type Digests, readSum } from '../../domain/sums.js';
import { type Many, type OnBytes, readsAtOnce, runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, signalOf } from '../../engine/connection.js';
import { fetchFile, isFilesOwnFault } from '../../engine/fetch.js';
import { digestFile } from '../../files/digest.js';
import { PartialFile } from '../../files/partial-file.js';
import { carriesPosition } from '../../files/position.js';
import { PRIVATE_FOLDER } from '../../store/json-file.js';
import { withLock } from '../../store/lock.js';
import { type Finding, type Named, namedOf, type Unchecked } from './audit-records.js';

const FAULTS = ['location', 'missing_file', 'damaged'] as const;

export interface FilesRead {
  findings: Finding[];
  unchecked: Unchecked[];
  /** Of the items whose files were all read, by ref. */
  digests: Map<string, string[]>;
  read: number;
  /** Read, but the mucua's sum proves nothing about them. */
  unverified: number;
}

interface Verdict {
  name: string;
  faults: (typeof FAULTS)[number][];
  sha256?: string;
  /** Set when the sum did not match: whether that means damage, asked once every file has had its say on the sums. */
  isDamaged?(): boolean;
  failure?: Unchecked['failure'];
}

export function readFiles(connection: Connection, items: Many<Saber>): Promise<FilesRead> {
  const folder = join(connection.folders.cache, 'audit');
  const sums = new Checksums(connection);
  return withLock(connection.folders.state, 'audit', async () => {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
    const judged = await runBatch(connection, items, {
      step: 'checking',
      parallel: readsAtOnce(connection),
      nameOf: ({ title }) => title,
      async work(item, onBytes, index) {
        const verdicts: Verdict[] = [];
        for (const file of item.content)
          verdicts.push(await judge(sums, item, file, join(folder, String(index)), onBytes));
        return { item: namedOf(item), verdicts };
      },
    }).finally(() => rmSync(folder, { recursive: true, force: true }));
    return summaryOf(judged);
  });
}

async function judge(
  sums: Checksums,
  item: Saber,
  file: ContentItem,
  path: string,
  onBytes: OnBytes,
): Promise<Verdict> {
  const verdict: Verdict = { name: fileLabel(file), faults: [] };
  const [partial, damaged] = [new PartialFile(path), new PartialFile(`${path}.damaged`)];
  try {
    const { verified } = await fetchFile(sums, { item, file }, partial, damaged, onBytes).catch(
      async (error: unknown) => {
        if (!isFailure(error, 'download_damaged')) throw error;
        await damaged.finishAs(path);
        return { verified: false };
      },
    );
    const algorithm = readSum(file.hash_sum)?.algorithm ?? 'sha256';
    const digests = await digestFile(
      path,
      verified ? ['sha256'] : ['sha256', algorithm],
      signalOf(sums.connection),
    );
    verdict.sha256 = digests.sha256;
    if (!verified) verdict.isDamaged = laterJudge(sums, item, file, digests);
    if (item.is_public && (await carriesPosition(path, verdict.name))) verdict.faults.push('location');
  } catch (error) {
    const failure = toFailure(error);
    if (!(await isFilesOwnFault(sums.connection, item, failure))) throw failure;
    if (isFailure(error, 'bytes_missing')) verdict.faults.push('missing_file');
    else verdict.failure = failure;
  } finally {
    await Promise.all([partial.remove(), damaged.remove()]);
  }
  return verdict;
}

/** It holds on to no record, since there may be one for each file of the archive. */
function laterJudge(
  sums: Checksums,
  item: Saber,
  { hash_sum, name }: ContentItem,
  digests: Digests,
): () => boolean {
  const { kind, smid, galaxia_smid, mucua_smid } = item;
  return () => sums.showsDamage({ kind, smid, galaxia_smid, mucua_smid }, { hash_sum, name }, digests);
}

function summaryOf(judged: { item: Named; verdicts: Verdict[] }[]): FilesRead {
  const summary: FilesRead = { findings: [], unchecked: [], digests: new Map(), read: 0, unverified: 0 };
  for (const { item, verdicts } of judged) {
    for (const { name, faults, sha256, isDamaged, failure } of verdicts) {
      if (sha256) summary.read++;
      if (isDamaged?.()) faults.push('damaged');
      else if (isDamaged) summary.unverified++;
      if (failure) summary.unchecked.push({ item, file: name, failure });
    }
    const digests = verdicts.flatMap(({ sha256 }) => sha256 ?? []);
    if (digests.length === verdicts.length) summary.digests.set(item.ref, digests);
    for (const kind of FAULTS) {
      const files = verdicts.filter(({ faults }) => faults.includes(kind)).map(({ name }) => name);
      if (files.length > 0) summary.findings.push({ kind, files, items: [item] });
    }
  }
  summary.findings.sort(
    (first, second) =>
      FAULTS.findIndex((kind) => kind === first.kind) - FAULTS.findIndex((kind) => kind === second.kind),
  );
  return summary;
}
