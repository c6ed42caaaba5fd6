import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { inject, onTestFinished } from 'vitest';
import { startPracticeMucua } from '../../src/demo/server.js';
import { createClient } from '../../src/sdk/index.js';

/** A folder that lasts for one test, holding `files` by relative path. */
export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'bbx-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A practice mucua for one test. It has accounts and places but no items, unless `seeded`. */
export async function startMucua({ seeded = false, ...behaviour } = {}) {
  const requests = [];
  const folder = scratchFolder();
  if (seeded && !behaviour.hash) cpSync(inject('seededFolder'), folder, { recursive: true });
  const server = await startPracticeMucua({
    folder,
    empty: !seeded,
    behaviour,
    onRequest: (request) => requests.push(request),
  });
  onTestFinished(() => server.close());
  const { mucua } = server;
  const { db } = mucua;
  const home = { galaxia_smid: db.all('galaxias')[0].smid, mucua_smid: db.all('mucuas')[0].smid };
  let added = 0;

  function add(table, title, { files = {}, ...fields }) {
    const item = db.put(table, {
      ...mucua.newRecord(title),
      ...home,
      title,
      tags: [],
      creator: 'bento',
      status: 'published',
      created: mucua.stamp(Date.UTC(2024, 0, 1, 12) + added++ * 60_000),
      content: Object.entries(files).map(([name, bytes]) => mucua.keepBytes(name, Buffer.from(bytes))),
      ...fields,
    });
    return { ...item, ref: `${item.galaxia_smid}/${item.mucua_smid}/${item.smid}` };
  }

  return {
    url: server.url,
    close: server.close,
    faults: server.faults,
    behaviour: mucua.behaviour,
    state: mucua,
    db,
    home,
    requests,
    /** The request lines seen so far that match, such as `POST /api/v2/token`. */
    lines: (pattern = /./) => requests.map(({ line }) => line).filter((line) => pattern.test(line)),
    addMidia: (title, fields = {}) => add('acervo', title, { type: 'imagem', ...fields }),
    addArtigo: (title, fields = {}) => add('blog', title, fields),
    bytesOf: (file) => readFileSync(mucua.blobOf(file).path),
  };
}

/** An SDK client that is closed with the test and, unless told otherwise, does not wait out outages. */
export function clientFor(server, options = {}) {
  const client = createClient({ server, waitSeconds: 0, ...options });
  onTestFinished(() => client.close());
  return client;
}

export async function memberOf(mucua, options = {}) {
  return clientFor(mucua.url, {
    token: await clientFor(mucua.url).session.login('ana', 'semente'),
    ...options,
  });
}
