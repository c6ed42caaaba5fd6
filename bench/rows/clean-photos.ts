import assert from 'node:assert/strict';
import { medians } from '../medians.js';
import type { Row } from '../report.js';
import { startMucua } from '../rig/mucua.js';
import { writeCameraPhotos } from '../rig/photos.js';
import { unattendedUser } from '../rig/programs.js';
import type { Rig } from '../rig/rig.js';
import { uploadWithCurl } from '../rig/uploads.js';

const PHOTOS = 100;
const ROUNDS = 3;

/** The baseline removes the position in one run, proves nothing, and then sends the files into one midia. */
export async function* cleanPhotos(rig: Rig): AsyncGenerator<Row> {
  const { folder, paths } = await writeCameraPhotos(rig, PHOTOS);
  const { exiftool, curl, bbx } = await medians(ROUNDS, {
    exiftool: () => rig.time({ argv: ['exiftool', '-gps:all=', '-o', `${rig.folder()}/`, folder] }),
    async curl() {
      const server = await startMucua(rig);
      return (await uploadWithCurl(rig, { server, through: server }, paths)).milliseconds;
    },
    async bbx() {
      const user = unattendedUser(rig, await startMucua(rig));
      const { milliseconds, stdout } = await rig.weigh(user('upload', folder, '--json'));
      const { results } = JSON.parse(stdout) as { results: { result: string; cleaned: string[] }[] };
      assert.deepEqual(
        results.map(({ result, cleaned }) => [result, ...cleaned]),
        paths.map(() => ['uploaded', 'position']),
      );
      return milliseconds;
    },
  });
  const baseline = { name: 'ExifTool + curl', value: exiftool + curl };
  yield { work: '100 camera photos, cleaned', value: bbx, unit: 'ms', baseline, limit: 3 };
}
