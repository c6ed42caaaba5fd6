import assert from 'node:assert/strict';
import { asMember, createMidia } from './mucua.js';
import { curlUpload, unattendedUser } from './programs.js';
import type { Rig } from './rig.js';

export interface Route {
  /** The mucua itself. */
  server: string;
  /** What the measured program talks to. */
  through: string;
}

export interface Cost {
  milliseconds: number;
  megabytes: number;
}

/** Each upload goes into one new midia, which is then checked and deleted: the next finds no duplicate. */
export function uploadWithCurl(rig: Rig, { server, through }: Route, paths: string[]): Promise<Cost> {
  return asMember(server, async (client, token) => {
    const midia = await createMidia(client, 'Benchmark');
    try {
      const cost = await rig.weigh(curlUpload(through, token, midia, paths));
      assert.equal((await client.saberes.get(midia)).content.length, paths.length);
      return cost;
    } finally {
      await client.saberes.delete(midia);
    }
  });
}

export async function uploadWithBbx(rig: Rig, { server, through }: Route, paths: string[]): Promise<Cost> {
  const bbx = unattendedUser(rig, through);
  const grouping = paths.length > 1 ? ['--group', 'folder'] : [];
  const outcome = await rig.weigh(bbx('upload', ...paths, ...grouping, '--json'));
  const { results } = JSON.parse(outcome.stdout) as { results: { result: string; smid: string }[] };
  assert.deepEqual(
    results.map(({ result }) => result),
    paths.map(() => 'uploaded'),
  );
  await asMember(server, async (client) => {
    const [galaxia, mucua] = await Promise.all([client.galaxias.default(), client.mucuas.default()]);
    const place = { galaxia_smid: galaxia.smid, mucua_smid: mucua.smid };
    const midia = await client.saberes.get({ kind: 'midia', ...place, smid: results[0]?.smid ?? '' });
    await client.saberes.delete(midia);
    assert.equal(midia.content.length, paths.length);
  });
  return outcome;
}
