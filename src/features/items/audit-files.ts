/** What only the bytes show. Each file is fetched, checked and removed. */
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isFailure, toFailure } from '../../domain/failure.js';
import { type ContentItem, fileLabel, type Saber } from '../../domain/saber.js';
import type { Digests } from '../../domain/sums.js';
import { type Many, type OnBytes, readsAtOnce, runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import type { Connection } from '../../engine/connection.js';
import { fetchVerified, isFaultOfFile } from '../../engine/fetch.js';
import { carriesPosition } from '../../files/position.js';
import { PRIVATE_FOLDER } from '../../store/json-file.js';
import { withLock } from '../../store/lock.js';
import { type AuditedItem, auditedItemOf, type Finding, type Unchecked } from './audit-records.js';

const FAULTS = ['location', 'missing_file', 'damaged'] as const;

export interface FilesRead {
  findings: Finding[];
  unchecked: Unchecked[];
  /** Of the items whose files were all read, by ref. */
  digests: Map<string, string[]>;
  read: number;
  /** Read, but the mucua's checksum proves nothing about them. */
  unverified: number;
}

interface FileCheck {
  name: string;
  faults: (typeof FAULTS)[number][];
  sha256?: string;
  /** Set when the checksum did not match: whether that means damage. Ask last: any file may show that checksums are reliable. */
  isDamaged?(): boolean;
  failure?: Unchecked['failure'];
}

export function readFiles(connection: Connection, items: Many<Saber>): Promise<FilesRead> {
  const folder = join(connection.folders.cache, 'audit');
  const checksums = new Checksums(connection);
  return withLock(connection.folders.state, 'audit', async () => {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
    const checked = await runBatch(connection, items, {
      step: 'checking',
      parallel: readsAtOnce(connection),
      nameOf: ({ title }) => title,
      async work(item, onBytes, index) {
        const checks: FileCheck[] = [];
        for (const file of item.content)
          checks.push(await checkFile(checksums, item, file, join(folder, String(index)), onBytes));
        return { item: auditedItemOf(item), checks };
      },
    }).finally(() => rmSync(folder, { recursive: true, force: true }));
    return summaryOf(checked);
  });
}

async function checkFile(
  checksums: Checksums,
  item: Saber,
  file: ContentItem,
  path: string,
  onBytes: OnBytes,
): Promise<FileCheck> {
  const check: FileCheck = { name: fileLabel(file), faults: [] };
  try {
    const { digests, verified } = await fetchVerified(
      checksums,
      { item, file },
      { path, acceptsDamage: true, algorithms: ['sha256'], onBytes },
    );
    check.sha256 = digests.sha256;
    if (!verified) check.isDamaged = damageCheckFor(checksums, item, file, digests);
    if (item.is_public && (await carriesPosition(path, check.name))) check.faults.push('location');
  } catch (error) {
    const failure = toFailure(error);
    if (!(await isFaultOfFile(checksums.connection, item, failure))) throw failure;
    if (isFailure(error, 'bytes_missing')) check.faults.push('missing_file');
    else check.failure = failure;
  } finally {
    for (const each of [path, `${path}.damaged`]) rmSync(each, { force: true });
  }
  return check;
}

/** It copies only a few fields, to save memory: there may be one for each file of the archive. */
function damageCheckFor(
  checksums: Checksums,
  { kind, smid, galaxia_smid, mucua_smid }: Saber,
  { hash_sum, name }: ContentItem,
  digests: Digests,
): () => boolean {
  return () => checksums.showsDamage({ kind, smid, galaxia_smid, mucua_smid }, { hash_sum, name }, digests);
}

function summaryOf(checked: { item: AuditedItem; checks: FileCheck[] }[]): FilesRead {
  const summary: FilesRead = { findings: [], unchecked: [], digests: new Map(), read: 0, unverified: 0 };
  for (const { item, checks } of checked) {
    for (const { name, faults, sha256, isDamaged, failure } of checks) {
      if (sha256) summary.read++;
      if (isDamaged?.()) faults.push('damaged');
      else if (isDamaged) summary.unverified++;
      if (failure) summary.unchecked.push({ item, file: name, failure });
    }
    const digests = checks.flatMap(({ sha256 }) => sha256 ?? []);
    if (digests.length === checks.length) summary.digests.set(item.ref, digests);
    for (const kind of FAULTS) {
      const files = checks.filter(({ faults }) => faults.includes(kind)).map(({ name }) => name);
      if (files.length > 0) summary.findings.push({ kind, files, items: [item] });
    }
  }
  summary.findings.sort(
    (first, second) =>
      FAULTS.findIndex((kind) => kind === first.kind) - FAULTS.findIndex((kind) => kind === second.kind),
  );
  return summary;
}
