import assert from 'node:assert/strict';
import type { Row } from '../report.js';
import { startMucua } from '../rig/mucua.js';
import { writePhotos } from '../rig/photos.js';
import { unattendedUser } from '../rig/programs.js';
import type { Rig } from '../rig/rig.js';

const PHOTOS = 100_000;

/** The least that a Node program does to tell the files apart: it reads and hashes each in its turn. */
const HASH_EACH = `
  const { readdir, readFile } = require('node:fs/promises');
  const { createHash } = require('node:crypto');
  readdir('.', { recursive: true }).then(async (names) => {
    for (const name of names) if (name.endsWith('.JPG')) createHash('md5').update(await readFile(name)).digest();
  });`;

/** One round is enough, since it is long. */
export async function* planPhotos(rig: Rig): AsyncGenerator<Row> {
  const server = await startMucua(rig, 72);
  const folder = rig.folder();
  writePhotos(folder, PHOTOS);
  const hashing = await rig.time({ argv: [process.execPath, '-e', HASH_EACH], cwd: folder });
  const bbx = unattendedUser(rig, server);
  const { milliseconds, megabytes, stdout } = await rig.weigh(bbx('upload', folder, '--dry-run', '--json'));
  const { plan } = JSON.parse(stdout) as { plan: { planned: number; withGps: number } };
  assert.deepEqual([plan.planned, plan.withGps], [PHOTOS, PHOTOS / 4]);
  const baseline = { name: 'to hash each', value: hashing };
  yield { work: 'Plan 100,000 photos', value: milliseconds, unit: 'ms', baseline, limit: 8 };
  yield { work: '  its memory', value: megabytes, unit: 'MB', limit: 300 };
}
