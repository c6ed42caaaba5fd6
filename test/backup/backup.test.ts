import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { manifestLine, readManifestLine } from '../../src/features/backup/bag-format.js';
import { itemsOn, LISTING, WRITE } from '../support/archive.js';
import { archiveOn, expectValidBag, FILE_READ, filesIn, pathIn, sha256, textsIn } from '../support/bags.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const ALL = ['# Texto', 'capa', 'figura', 'segredo', 'verso'];

async function backedUp(behaviour = {}) {
  const mucua = await startMucua(behaviour);
  const roda = mucua.addMidia('Roda de jongo', {
    tags: ['jongo'],
    tambor: { couro: 1 },
    files: { 'capa.jpg': 'capa', 'verso.jpg': 'verso' },
  });
  const reza = mucua.addMidia('Reza', { is_public: false, files: { 'reza.mp3': 'segredo' } });
  const relato = mucua.addArtigo('Relato', { files: { 'texto.md': '# Texto', 'figura.png': 'figura' } });
  const bbx = newUser({ mucua, as: 'ana' });
  expect((await bbx('backup create bag')).code).toBe(0);
  const change = (table, { smid }, fields) =>
    mucua.db.put(table, {
      ...mucua.db.get(table, smid),
      last_update: mucua.state.stamp(Date.now() + 1000),
      ...fields,
    });
  return { mucua, bbx, bag: join(bbx.cwd, 'bag'), roda, reza, relato, change };
}

describe('backup create', () => {
  test('writes a valid, readable and private bag, and an unchanged run fetches nothing', async () => {
    const { mucua, bbx, bag, roda } = await backedUp();
    expectValidBag(bag);
    expect(textsIn(bag)).toEqual(ALL);
    const folder = dirname(pathIn(bag, `/2024-01/Roda de jongo_${roda.smid}/capa.jpg`));
    expect(JSON.parse(readFileSync(join(folder, 'record.json'), 'utf8')).record.tambor).toEqual({ couro: 1 });
    expect(['.', ...filesIn(bag)].filter((path) => statSync(join(bag, path)).mode & 0o077)).toEqual([]);

    const reads = mucua.lines(FILE_READ).length;
    expect((await bbx('backup create bag --json')).json).toMatchObject({
      items: 3,
      updated: 0,
      fetched: 0,
      is_whole: true,
    });
    expect(mucua.lines(FILE_READ)).toHaveLength(reads);
    expect(mucua.lines(WRITE)).toEqual([]);
    await mucua.close();
    expect((await bbx('backup verify bag', { env: { BBX_SERVER: '' } })).code).toBe(0);
  });

  test('keeps awkward names apart and inside the bag', async () => {
    const mucua = await startMucua();
    const files = {
      'record.json': 'a',
      former: 'b',
      '100%25 $HOME\n.txt': 'c',
      'A.jpg': 'd',
      'a.jpg': 'e',
      '..': 'f',
    };
    mucua.addMidia('../../%0A\u202e', { files });
    const bbx = newUser({ mucua, as: 'ana' });
    expect((await bbx('backup create bag')).code).toBe(0);
    expectValidBag(join(bbx.cwd, 'bag'));
    expect(textsIn(join(bbx.cwd, 'bag'))).toEqual(Object.values(files));
  });

  test.each(['md5', 'opaque'])('keeps what the mucua lost until --prune (%s sums)', async (hash) => {
    const { mucua, bbx, bag, roda, reza, relato, change } = await backedUp({ hash });
    mucua.db.remove('acervo', reza.smid);
    change('acervo', roda, { content: roda.content.slice(0, 1) });
    change('blog', relato, {
      content: relato.content.with(0, mucua.state.keepBytes('texto.md', Buffer.from('# Novo'))),
    });
    expect((await bbx('backup create bag --json')).json).toMatchObject({ updated: 2, lost: 1 });
    expectValidBag(bag);
    expect(textsIn(bag)).toEqual(['# Novo', ...ALL]);
    expect(readFileSync(pathIn(bag, 'former/texto.md'), 'utf8')).toBe('# Texto');
    expect(readFileSync(pathIn(bag, `${relato.smid}/texto.md`), 'utf8')).toBe('# Novo');

    const pruned = { items: 1, files: 2 };
    expect((await bbx('backup create bag --prune --dry-run --json')).json.pruned).toEqual(pruned);
    expect(textsIn(bag)).toHaveLength(6);
    expect((await bbx('backup create bag --prune --json')).json.pruned).toEqual(pruned);
    expectValidBag(bag);
    expect(textsIn(bag)).toEqual(['# Novo', 'capa', 'figura']);
  });

  test('a filtered, visitor’s or incomplete listing loses and prunes nothing', async () => {
    const { mucua, bbx, bag } = await backedUp();
    const visitor = newUser({ mucua });
    expect((await visitor(['backup', 'create', bag])).code).toBe(4);
    const runs = [
      await bbx('backup create bag --prune --tag jongo --json'),
      await visitor('backup create own --prune --json'),
    ];
    mucua.faults.set({
      match: LISTING,
      times: Infinity,
      do: () => Response.json({ items: [], item_count: 2 }),
    });
    runs.push(await bbx('backup create bag --prune --json'));
    expect(runs.map(({ code, json }) => [code, json.limits, json.lost, json.is_whole])).toEqual([
      [0, ['filtered'], 0, false],
      [0, ['visitor'], 0, false],
      [3, ['incomplete'], 0, false],
    ]);
    expect(runs[1].stderr).toContain('private items are left out');
    expect(textsIn(bag)).toEqual(ALL);
  });

  test('an item that one listing misses is not pruned, and a wiped mucua needs a yes', async () => {
    const { mucua, bbx, bag } = await backedUp();
    mucua.faults.set({ match: LISTING, do: () => Response.json({ items: [], item_count: 0 }) });
    await bbx('backup create bag --prune');
    expect(textsIn(bag)).toEqual(ALL);

    for (let count = 0; count < 10; count++) mucua.addMidia('Mais');
    await bbx('backup create bag');
    for (const { smid } of mucua.db.all('acervo')) mucua.db.remove('acervo', smid);
    expect((await bbx('backup create bag --prune --json')).error.kind).toBe('needs_flag');
    expect(textsIn(bag)).toEqual(ALL);
    expect((await bbx('backup create bag --prune --yes --json')).json.pruned.items).toBe(12);
  });

  test('says what it could not hold, and keeps a file that the mucua no longer has locally', async () => {
    const { mucua, bbx, bag, roda, change } = await backedUp();
    change('acervo', roda, { is_local: false });
    const far = mucua.addMidia('Longe', { is_local: false, files: { 'longe.mp4': 'longe' } });
    const gone = mucua.addMidia('Sumiu', { content: [{ path: 'sumiu.jpg', hash_sum: 'f'.repeat(32) }] });
    const { code, json } = await bbx('backup create bag --prune --json');
    expect([code, json.is_whole, json.not_held]).toEqual([
      3,
      false,
      [{ ref: far.ref, title: 'Longe', file: 'longe.mp4' }],
    ]);
    expect(json.failed).toMatchObject([{ ref: gone.ref }]);
    expectValidBag(bag);
    expect(textsIn(bag)).toEqual(ALL);
  });

  test.each([
    ['capa.jpg', 'damaged', (path) => writeFileSync(path, 'cApa')],
    ['capa.jpg', 'missing', rmSync],
    ['reza.mp3/../record.json', 'damaged', (path) => writeFileSync(path, '{')],
    ['manifest-sha256.txt', 'damaged', (path) => writeFileSync(path, readFileSync(path).subarray(0, 300))],
    ['bag-info.txt', 'missing', rmSync],
  ])('verify finds %s %s, and the next run mends it', async (name, kind, spoil) => {
    const { bbx, bag } = await backedUp();
    const [known, ...rest] = name.split('/');
    spoil(join(existsSync(join(bag, known)) ? join(bag, known) : pathIn(bag, known), ...rest));
    const { code, rows } = await bbx('backup verify bag');
    expect([code, rows]).toEqual([1, [[kind, expect.stringContaining(name.split('/').at(-1))]]]);
    expect((await bbx('backup create bag')).code).toBe(0);
    expectValidBag(bag);
    expect(textsIn(bag)).toEqual(ALL);
  });

  test('a stopped run leaves a valid bag, and the next fetches only the rest', async () => {
    const { mucua, bbx, bag } = await backedUp();
    for (const name of ['x', 'y']) mucua.addMidia(name, { files: { [`${name}.jpg`]: name } });
    mucua.faults.set({ match: FILE_READ, skip: 1, times: Infinity, do: 503 });
    expect((await bbx('backup create bag --parallel 1 --wait 0')).code).toBe(6);
    expectValidBag(bag);
    mucua.faults.set();
    expect((await bbx('backup create bag --json')).json).toMatchObject({ added: 1, fetched: 1 });
  });

  test('a change that was cut halfway reads as done, and the next run finishes it', async () => {
    const { bbx, bag } = await backedUp();
    const path = pathIn(bag, 'capa.jpg');
    mkdirSync(join(bag, '.bbx-backup'));
    renameSync(path, join(bag, '.bbx-backup/staged'));
    const pending = [
      ['data/old.jpg'],
      [path.slice(bag.length + 1), 'staged'],
      ['README.txt', 'moved-already'],
    ];
    writeFileSync(join(bag, 'data/old.jpg'), 'old');
    writeFileSync(join(bag, '.bbx-backup/pending.json'), JSON.stringify(pending));
    expect((await bbx('backup verify bag')).code).toBe(0);
    expect((await bbx('backup create bag --json')).json.fetched).toBe(0);
    expectValidBag(bag);
  });

  test('writes in no folder but its own bag', async () => {
    const { bbx, bag } = await backedUp();
    const other = await startMucua();
    const stranger = newUser({
      mucua: other,
      as: 'ana',
      files: { 'fotos/bagit.txt': 'mine', 'file.txt': 'mine' },
    });
    other.faults.set({ match: /mucua\/default$/, do: () => Response.json({ smid: 'another' }) });
    const kinds = [];
    for (const folder of ['fotos', 'file.txt', bag])
      kinds.push((await stranger(['backup', 'create', folder, '--json'])).error.kind);
    expect(kinds).toEqual(['backup_folder_taken', 'backup_folder_taken', 'backup_of_another']);
    await stranger('backup create new --dry-run');
    expect(filesIn(stranger.cwd)).toEqual(['file.txt', 'fotos/bagit.txt']);
    expect((await stranger('backup verify fotos --json')).error.kind).toBe('not_a_backup');
    writeFileSync(join(bag, 'bag-info.txt'), 'Bbx-Backup-Version: 3\n');
    expect((await bbx('backup create bag --json')).error.kind).toBe('store_too_new');
  });

  test('any path survives a manifest line', () => {
    expect(manifestLine('data/100%\r\n', 'x')).toBe('x  data/100%25%0D%0A\n');
    const part = fc.string({ unit: fc.constantFrom(...'%250aAD\r\n é\u2028/') });
    const survives = fc.property(part, (rest) => {
      const line = { path: `data/${rest}`, sha256: sha256(rest) };
      expect(readManifestLine(manifestLine(line.path, line.sha256).slice(0, -1))).toEqual(line);
    });
    fc.assert(survives, { seed: 8493 });
  });
});

describe('backup restore', () => {
  test('asks, brings back only what is missing, reports the links, and can be undone', async () => {
    const { mucua, bbx, roda, reza, relato, change } = await backedUp();
    mucua.db.remove('acervo', reza.smid);
    change('acervo', roda, { title: 'Título novo' });
    const planned = await bbx('backup restore bag --dry-run');
    expect(planned.rows.map((row) => row.slice(0, 2))).toEqual([
      ['kept', roda.ref],
      ['planned', reza.ref],
      ['present', relato.ref],
    ]);
    expect((await bbx('backup restore bag --json')).error.kind).toBe('needs_flag');
    expect(mucua.lines(WRITE)).toEqual([]);

    expect(
      (await bbx('backup restore bag --report links.csv', { terminal: true, answers: ['y'] })).code,
    ).toBe(0);
    const [kept, restored] = mucua.db.all('acervo');
    expect([kept.title, restored.title, restored.is_public]).toEqual(['Título novo', 'Reza', false]);
    expect(readFileSync(join(bbx.cwd, 'links.csv'), 'utf8')).toMatch(
      new RegExp(`restored,Reza,${reza.ref},.*${restored.smid},http.*${reza.slug},http.*${restored.slug}`),
    );
    expect((await bbx('history --json')).json.items).toMatchObject([
      { command: 'backup restore', result: 'done' },
    ]);
    expect((await bbx('undo --yes')).code).toBe(0);
    expect(mucua.db.all('acervo')).toEqual([kept]);
  });

  test('a deleted item comes back only when it is named or asked for', async () => {
    const { mucua, bbx, roda, reza } = await backedUp();
    for (const { smid } of [roda, reza]) mucua.db.remove('acervo', smid);
    await bbx('backup create bag');
    expect((await bbx('backup restore bag --yes')).stderr).toContain('--include-deleted');
    await bbx('backup restore bag - --include-deleted --yes');
    expect((await bbx('backup restore bag nada --yes')).code).toBe(5);
    expect(mucua.db.all('acervo')).toEqual([]);
    await bbx(`backup restore bag ${reza.slug} --yes`);
    expect(mucua.db.all('acervo')).toMatchObject([{ title: 'Reza' }]);
    await bbx('backup restore bag --include-deleted --yes');
    expect(mucua.db.all('acervo')).toMatchObject([{ title: 'Reza' }, { title: 'Roda de jongo' }]);
  });

  test('another computer does not restore the same items again', async () => {
    const { mucua, bag } = await backedUp({ hash: 'opaque' });
    const empty = await startMucua({ hash: 'opaque' });
    for (const result of ['restored', 'present']) {
      const { rows, stderr } = await newUser({ mucua: empty, as: 'ana' })([
        'backup',
        'restore',
        bag,
        '--yes',
      ]);
      expect(stderr.includes('2 items come back public')).toBe(result === 'restored');
      expect(rows.map(([first]) => first)).toEqual([result, result, result]);
    }
    expect(archiveOn(empty)).toEqual(archiveOn(mucua));
  });

  test('refuses damaged files and paths that leave the bag', async () => {
    const { bag } = await backedUp();
    const empty = await startMucua();
    const bbx = newUser({ mucua: empty, as: 'ana', files: { outside: 'segredo' } });
    cpSync(bag, join(bbx.cwd, 'listed'), { recursive: true });
    writeFileSync(join(bbx.cwd, 'listed/manifest-sha256.txt'), `${sha256('segredo')}  data/../../outside\n`, {
      flag: 'a',
    });
    expect((await bbx('backup restore listed --yes --json')).error.kind).toBe('backup_path_outside');
    expect((await bbx('backup verify listed')).rows).toContainEqual(['outside', 'data/../../outside']);

    writeFileSync(pathIn(bag, 'verso.jpg'), 'vErso');
    const linked = pathIn(bag, 'reza.mp3');
    rmSync(linked);
    symlinkSync(join(bbx.cwd, 'outside'), linked);
    const { code, json } = await bbx(['backup', 'restore', bag, '--yes', '--json']);
    expect([code, json.results.map(({ kind }) => kind)]).toEqual([
      3,
      ['backup_damaged', 'backup_path_outside', undefined],
    ]);
    expect(itemsOn(empty)).toMatchObject([{ title: 'Relato' }]);
  });
});

test('a prune that would empty even a small bag needs a yes', async () => {
  const { mucua, bbx, bag } = await backedUp();
  for (const table of ['acervo', 'blog'])
    for (const { smid } of mucua.db.all(table)) mucua.db.remove(table, smid);
  expect((await bbx('backup create bag --prune --json')).error.kind).toBe('needs_flag');
  expect(textsIn(bag)).toEqual(ALL);
});

test('an item that an undo brought back, and that was then hidden, gets no public twin', async () => {
  const { mucua, bbx, bag, roda } = await backedUp();
  await bbx(`midia delete ${roda.ref} --yes`);
  await bbx('undo --yes');
  const { smid } = mucua.db.all('acervo').at(-1);
  await bbx(`midia edit ${smid} --private`);
  const elsewhere = await newUser({ mucua, as: 'ana' })(['backup', 'restore', bag, '--yes']);
  await bbx(`midia edit ${smid} --title Outro`);
  expect([elsewhere, await bbx('backup restore bag --yes')].map(({ rows }) => rows[0][0])).toEqual([
    'kept',
    'kept',
  ]);
  expect(mucua.db.all('acervo').map(({ is_public }) => is_public)).toEqual([false, false]);
});

test('a prune spares a former file while the present one is rotten and cannot be fetched', async () => {
  const { mucua, bbx, bag, reza, change } = await backedUp();
  change('acervo', reza, { content: [mucua.state.keepBytes('nova.mp3', Buffer.from('nova'))] });
  await bbx('backup create bag');
  writeFileSync(pathIn(bag, 'nova.mp3'), 'nOva');
  change('acervo', reza, { is_local: false });
  expect((await bbx('backup create bag --prune')).code).toBe(3);
  expect(textsIn(bag)).toContain('segredo');
});

test('a rotten record is rebuilt with the files that only the bag still holds', async () => {
  const { mucua, bbx, bag, roda, change } = await backedUp();
  const before = archiveOn(mucua)[0];
  writeFileSync(join(dirname(pathIn(bag, 'capa.jpg')), 'record.json'), 'rot');
  change('acervo', roda, { is_local: false });
  await bbx('backup create bag');
  expectValidBag(bag);
  mucua.db.remove('acervo', roda.smid);
  await bbx('backup restore bag --keep-visibility --yes');
  expect(archiveOn(mucua)).toContainEqual(before);
});
