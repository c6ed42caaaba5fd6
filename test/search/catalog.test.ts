import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { catalogRecords } from '../../src/engine/catalog/catalog.js';
import { cachedForOffline } from '../../src/engine/catalog/offline.js';
import { readText } from '../../src/engine/catalog/texts.js';
import { updateCatalog } from '../../src/engine/catalog/update.js';
import { lookUp, lookUpToShow } from '../../src/features/search/look-up.js';
import { knownPage, searchPage } from '../../src/features/search/search.js';
import { bytesSource } from '../../src/sdk/index.js';
import { newUser } from '../support/bbx.js';
import { connectionOf } from '../support/connection.js';
import { startMucua } from '../support/mucua.js';
import { startMeter } from '../support/servers.js';

const AS_VISITOR = { env: { BBX_USERNAME: undefined, BBX_PASSWORD_FILE: undefined } };
const titles = ({ json }) => json.items.map(({ title }) => title);
const filesOf = ({ home }) =>
  readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
const allStoredBy = (bbx) =>
  filesOf(bbx)
    .map((path) => readFileSync(path, 'utf8'))
    .join('');
const update = async (bbx, flags = '') => (await bbx(`catalog update --json ${flags}`)).json.items[0];

async function recordsOf(connection) {
  const items = [];
  for await (const item of catalogRecords(connection, 'midia')) items.push(item);
  return items;
}

async function archiveOf(count, { as, ...behaviour } = {}) {
  const mucua = await startMucua(behaviour);
  let items;
  mucua.db.together(
    () => (items = Array.from({ length: count }, (_, index) => mucua.addMidia(`Foto ${index}`))),
  );
  return { mucua, items, bbx: newUser({ mucua, as }) };
}

describe('updating', () => {
  test('after one new item costs at most 2% of the first time', async () => {
    const { mucua } = await archiveOf(2000);
    const meter = await startMeter(mucua);
    const bbx = newUser({ mucua: meter });
    expect(await update(bbx)).toMatchObject({ pass: 'full', count: 2000, added: 2000, complete: true });
    const first = meter.bytes;
    mucua.addMidia('Nova');
    mucua.requests.length = 0;
    expect(await update(bbx)).toMatchObject({
      pass: 'incremental',
      count: 2001,
      added: 1,
      changed: 0,
      removed: 0,
    });
    expect(mucua.lines()).toEqual(['GET /api/v2/acervo/find', 'GET /api/v2/blog/find']);
    expect((meter.bytes - first) / first).toBeLessThan(0.02);
  });

  test('follows many new items through capped pages', async () => {
    const { mucua, bbx } = await archiveOf(30, { pageCap: 7 });
    await update(bbx);
    for (let index = 0; index < 17; index++) mucua.addMidia('Nova');
    expect(await update(bbx)).toMatchObject({ pass: 'incremental', count: 47, added: 17 });
  });

  test.each([
    ['a deletion', ({ mucua, items }) => mucua.db.remove('acervo', items[0].smid), { removed: 1 }],
    [
      'an old item synced in',
      ({ mucua }) => mucua.addMidia('Antiga', { created: '1999-01-01T00:00:00' }),
      { added: 1 },
    ],
    [
      'a deletion beside a new item',
      ({ mucua, items }) => [mucua.db.remove('acervo', items[0].smid), mucua.addMidia('Nova')],
      { added: 1, removed: 1 },
    ],
    [
      'a mucua that ignores the order',
      ({ mucua }) => (mucua.behaviour.ignores = ['ordem_campo']),
      { count: 10 },
    ],
  ])('makes a full pass after %s', async (_, change, expected) => {
    const archive = await archiveOf(10);
    await update(archive.bbx);
    change(archive);
    expect(await update(archive.bbx)).toMatchObject({ pass: 'full', ...expected });
  });

  test('finds an edit made elsewhere with --full', async () => {
    const { mucua, items, bbx } = await archiveOf(10);
    await update(bbx);
    mucua.db.put('acervo', { ...mucua.db.get('acervo', items[0].smid), title: 'Jongo' });
    expect(await update(bbx, '--full')).toMatchObject({ changed: 1, added: 0 });
    expect(titles(await bbx('search jongo --offline --json'))).toEqual(['Jongo']);
  });

  test('keeps the old copy when interrupted or cut off', async () => {
    const { mucua, bbx } = await archiveOf(10, { pageCap: 4 });
    await update(bbx);
    mucua.addMidia('Nova');
    const stop = new AbortController();
    mucua.faults.set({ match: /find/, skip: 1, do: () => stop.abort() });
    expect((await bbx('catalog update --full', { signal: stop.signal })).code).toBe(130);
    mucua.faults.set({ match: /find/, skip: 1, do: 502 });
    expect((await bbx('catalog update --full --wait 0')).code).toBe(6);
    expect((await bbx('search --offline --json')).json.item_count).toBe(10);
    expect(filesOf(bbx).filter((path) => path.endsWith('.part'))).toEqual([]);
  });

  test('on a listing that never holds still says so, drops nothing, and reads it all next time', async () => {
    const { mucua, items, bbx } = await archiveOf(10, { pageCap: 4 });
    await update(bbx);
    mucua.db.remove('acervo', items[0].smid);
    mucua.faults.set({ match: /acervo\/find/, times: Infinity, do: () => void mucua.addMidia('Nova') });
    expect(await bbx('catalog update --json')).toMatchObject({
      code: 3,
      json: { complete: false, removed: 0 },
    });
    mucua.faults.set();
    expect(await update(bbx)).toMatchObject({ pass: 'full', complete: true, removed: 1 });
  });

  test('twice at once: a second command exits 7, and a slower run never replaces a fresher copy', async () => {
    const { mucua, bbx } = await archiveOf(6, { pageCap: 4 });
    let release;
    mucua.faults.set({
      match: /find/,
      skip: 1,
      do: 'delay',
      until: new Promise((resolve) => (release = resolve)),
    });
    const slower = bbx('catalog update');
    await expect.poll(() => mucua.lines(/find/)).toHaveLength(2);
    expect((await bbx('catalog update')).code).toBe(7);
    const newest = mucua.db.all('acervo').at(-1);
    mucua.db.put('acervo', { ...newest, title: 'Jongo' });
    await updateCatalog(await connectionOf(bbx));
    release();
    expect((await slower).code).toBe(0);
    expect(titles(await bbx('search jongo --offline --json'))).toEqual(['Jongo']);
  });

  test.each([
    ['cut short', (path) => truncateSync(path, 3000), 'no_catalog'],
    [
      'overwritten in the middle',
      (path) => writeFileSync(path, readFileSync(path, 'utf8').replace('"name"', '#name"')),
      'catalog_damaged',
    ],
  ])('makes anew a copy that was %s', async (_, damage, kind) => {
    const { bbx } = await archiveOf(10);
    await update(bbx);
    damage(filesOf(bbx).find((path) => path.endsWith('midia.catalog')));
    expect((await bbx('search --offline --json')).error.kind).toBe(kind);
    expect(await update(bbx)).toMatchObject({ pass: 'full', count: 10 });
  });

  test('shows in status, until it is cleared', async () => {
    const { bbx } = await archiveOf(3, { as: 'ana' });
    expect((await bbx('catalog update')).stderr).toContain('Archive: 3 items (3 new, 0 changed, 0 removed).');
    expect((await bbx('catalog status --json')).json.items).toMatchObject([
      { kind: 'midia', count: 3, username: 'ana' },
      { kind: 'artigo', count: 0 },
    ]);
    expect((await bbx('catalog status', { terminal: true })).stdout).toMatch(/Archive +3 +now/);
    await bbx('catalog clear');
    expect((await bbx('catalog status --json')).json).toEqual({ items: [] });
    expect(await bbx('search --offline')).toMatchObject({
      code: 5,
      stderr: expect.stringContaining('bbx catalog update'),
    });
  });
});

describe('reading the copy', () => {
  test('gives what the mucua gives, with no request', async () => {
    const mucua = await startMucua({ seeded: true });
    const bbx = newUser({ mucua, as: 'ana' });
    await update(bbx);
    for (const query of [
      '',
      '--sort title',
      '--order asc --per-page 5 --page 2',
      '--type audio',
      '--blog',
      '--creator ana --all',
      '--galaxia Cantorias',
      'de a',
    ]) {
      const live = (await bbx(`search --json ${query}`)).json;
      mucua.requests.length = 0;
      const { copied_at, ...copy } = (await bbx(`search --json --offline ${query}`)).json;
      expect(copy, query).toEqual({ ...live, source: 'cache' });
      expect([Date.parse(copied_at) > 0, mucua.lines()]).toEqual([true, []]);
    }
    const counted = async (flags) => (await bbx(`tags --limit 1000 ${flags}`)).rows.sort();
    expect(await counted('--offline')).toEqual(await counted(''));
  });

  test('ignores accents and case, whatever a record holds', async () => {
    const { mucua, bbx } = await archiveOf(2);
    const title = 'CANÇÃO\t"do"\nmar \u2028';
    mucua.addMidia(title, { tags: ['Memória'], description: `${'lá '.repeat(500_000)}fim` });
    await update(bbx);
    expect(titles(await bbx('search cancao FÍM --tag memoria --offline --json'))).toEqual([title]);
  });

  test('happens by itself in an outage, saying its age once, but never after a refusal', async () => {
    const { mucua, bbx } = await archiveOf(3);
    await update(bbx);
    mucua.faults.set({ match: /find/, do: 500, times: 3 }, { match: /find/, do: 401 });
    expect([(await bbx('search')).code, (await bbx('search')).code]).toEqual([1, 4]);
    await mucua.close();
    for (const command of ['search', 'search foto --json', 'tags', 'stats']) {
      const { code, stderr } = await bbx(`${command} --wait 0 --quiet`, { terminal: command === 'search' });
      expect([code, stderr.replace(/\s+/g, ' ').match(/catalogue of .*?\(now\)/g)?.length]).toEqual([0, 1]);
    }
    for (const command of ['search', 'search foto --page 1', 'search --all --json', 'audit --only duplicate'])
      expect(await bbx(`${command} --wait 0`), command).toMatchObject({ code: 6, raw: '' });
    expect((await bbx('search --offline')).rows).toHaveLength(3);
  });

  test('is never mixed into a list that began live', async () => {
    const { mucua, bbx } = await archiveOf(6, { pageCap: 4 });
    await update(bbx);
    mucua.faults.set({ match: /find/, skip: 1, do: 502 });
    const { code, rows } = await bbx('search --all --wait 0');
    expect([code, rows.length]).toEqual([6, 4]);
  });

  test('shows details and articles already read', async () => {
    const { mucua, bbx } = await archiveOf(0);
    const [read, unread] = ['Lido', 'Outro'].map((title) =>
      mucua.addArtigo(title, { files: { 'a.md': `# ${title}` } }),
    );
    const connection = await connectionOf(bbx);
    await updateCatalog(connection);
    await readText(connection, await lookUpToShow(connection, read.ref));
    await mucua.close();
    expect(await readText(connection, await lookUpToShow(connection, read.slug))).toMatchObject({
      text: '# Lido',
    });
    await expect(readText(connection, await lookUpToShow(connection, unread.ref))).rejects.toMatchObject({
      kind: 'unreachable',
    });
    await expect(lookUp(connection, read.ref)).rejects.toMatchObject({ kind: 'unreachable' });
    await expect(lookUpToShow(await connectionOf(bbx, { offline: true }), 'absent')).rejects.toMatchObject({
      kind: 'not_copied',
    });
  });

  test.each(['catalog update', 'search --json'])(
    'places a bare id in one request after %s',
    async (command) => {
      const { mucua, bbx } = await archiveOf(0);
      const far = mucua.addMidia('Longe', {
        galaxia_smid: mucua.db.all('galaxias')[1].smid,
        mucua_smid: mucua.db.all('mucuas')[2].smid,
      });
      await bbx(command);
      mucua.requests.length = 0;
      const connection = await connectionOf(bbx);
      for (const id of [far.smid, far.slug]) expect((await lookUp(connection, id)).ref).toBe(far.ref);
      expect(mucua.lines()).toHaveLength(2);
      mucua.db.remove('acervo', far.smid);
      await expect(lookUpToShow(connection, far.smid)).rejects.toMatchObject({ kind: 'not_found' });
    },
  );

  test('a remembered answer stands in for an outage, never for a refusal, and goes once the mucua denies it', async () => {
    const { mucua, bbx } = await archiveOf(0);
    const connection = await connectionOf(bbx);
    const told = [];
    connection.events.on('offline', (copiedAt) => told.push(copiedAt));
    const askAfter = (fault) => {
      mucua.faults.set({ match: /galaxia/, do: fault, times: Infinity });
      return cachedForOffline(connection, 'names', () =>
        connection.client.galaxias.get(mucua.home.galaxia_smid),
      ).catch(({ kind }) => kind);
    };
    const live = await askAfter(() => undefined);
    expect([live.name, await askAfter(500), await askAfter(401), told]).toEqual([
      'Viveiro',
      'server_error',
      'login_needed',
      [],
    ]);
    expect([await askAfter(502), told.length]).toEqual([live, 1]);
    expect(await askAfter(() => Response.json({ detail: 'Not Found' }, { status: 404 }))).toBe('not_found');
    expect(await askAfter(502)).toBe('api_down');
  });

  test('knows the last pages fetched, with no catalogue', async () => {
    const { bbx } = await archiveOf(3);
    const query = { kind: 'midia', keywords: 'foto', isQuick: true };
    const { items } = await searchPage(await connectionOf(bbx), query);
    const later = await connectionOf(bbx);
    expect(await knownPage(later, { ...query, page: 1 })).toMatchObject({ items, source: 'cache' });
    expect(await knownPage(later, { ...query, page: 2 })).toBeUndefined();
  });

  test("follows bbx's own writes", async () => {
    const { mucua, items, bbx } = await archiveOf(10, { as: 'ana' });
    const connection = await connectionOf(bbx);
    const { saberes } = connection.client;
    await updateCatalog(connection);
    const [edited, deleted, filled] = await Promise.all(
      items.slice(0, 3).map(({ ref }) => lookUp(connection, ref)),
    );
    await saberes.update(edited, { title: 'Jongo velho' });
    await saberes.delete(deleted);
    await saberes.attach(filled, bytesSource('a.txt', Buffer.from('som')));
    await saberes.create('midia', mucua.home, { title: 'Jongo novo' });
    expect(titles(await bbx('search jongo --offline --json'))).toEqual(['Jongo novo', 'Jongo velho']);
    expect(titles(await bbx('search --offline --json'))).not.toContain(deleted.title);
    expect(await update(bbx)).toMatchObject({ pass: 'incremental', count: 10 });
    expect((await recordsOf(connection)).find(({ smid }) => smid === filled.smid).content).toHaveLength(1);
  });
});

describe('what needed a login', () => {
  test("a visitor's copy is not taken for a member's, nor a member's shown to a visitor", async () => {
    const { mucua, bbx } = await archiveOf(6, { as: 'ana' });
    mucua.addMidia('Segredo', { is_public: false, created: '1999-01-01T00:00:00' });
    await bbx('catalog update', AS_VISITOR);
    const connection = await connectionOf(bbx);
    await expect(recordsOf(connection)).rejects.toMatchObject({ kind: 'no_catalog' });
    expect(await update(bbx)).toMatchObject({ pass: 'full', added: 1 });
    expect(await recordsOf(connection)).toHaveLength(7);
    expect(titles(await bbx('search --offline --json', AS_VISITOR))).not.toContain('Segredo');
  });

  test.each([
    ['logout', (bbx) => bbx('logout')],
    ['the removal of the profile', (bbx) => bbx('profiles remove casa')],
    ['expiry', (bbx, mucua) => ((mucua.behaviour.clockOffsetSeconds = 7200), bbx('tags'))],
  ])('leaves the cache at %s', async (_, end) => {
    const { mucua, bbx } = await archiveOf(2);
    mucua.addMidia('Segredo', { is_public: false });
    const artigo = mucua.addArtigo('Segredo', { is_public: false, files: { 'a.md': 'Segredo' } });
    await bbx('login --profile casa -u ana --password-stdin', { stdin: 'semente' });
    await update(bbx);
    await bbx('search');
    const connection = await connectionOf(bbx);
    await readText(connection, await lookUp(connection, artigo.ref));
    await cachedForOffline(connection, 'layers', async () => ['Segredo']);
    await connection.client.saberes.create('midia', mucua.home, { title: 'Segredo', is_public: false });
    expect(titles(await bbx('search segredo --offline --json'))).toHaveLength(2);

    expect((await end(bbx, mucua)).code).toBe(0);
    expect(allStoredBy(bbx)).not.toMatch(/segredo/i);
    expect(titles(await bbx('search --offline --json'))).toEqual(['Foto 1', 'Foto 0']);
  });

  test.each([0, 1])('is not written by an update that a logout overtakes on page %i', async (skip) => {
    const { mucua, bbx } = await archiveOf(2, { pageCap: 2 });
    mucua.addMidia('Segredo', { is_public: false });
    await bbx('login -u ana --password-stdin', { stdin: 'semente' });
    mucua.faults.set({ match: /find/, skip, do: async () => void (await bbx('logout')) });
    expect((await bbx('catalog update --json')).error.kind).toBe('catalog_withdrawn');
    expect(allStoredBy(bbx)).not.toMatch(/segredo/i);
  });
});
