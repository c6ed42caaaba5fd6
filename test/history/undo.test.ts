import { appendFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { curator, piped } from '../support/history.js';

const RUNS = Number(process.env.BBX_TEST_RUNS ?? 1);
const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);

describe('fields', () => {
  const text = fc.constantFrom(null, '', ' Rosa ', 'Canção'.normalize('NFD'), 'a\r\nb', '=1;2', 'Errado');
  const record = fc.record({
    ...Object.fromEntries(
      'description author language rights date publisher relation location mocambo'
        .split(' ')
        .map((name) => [name, text]),
    ),
    type: fc.constantFrom('imagem', 'audio', 'video'),
    tags: fc.uniqueArray(fc.constantFrom('jongo', 'Jongo', 'a|b', 'roça', 'erro'), { maxLength: 4 }),
    contributor: fc.uniqueArray(fc.constantFrom('Silva, Ana', 'Zé')),
    is_public: fc.boolean(),
    status: fc.constantFrom('draft', 'published'),
  });
  const flags = fc.subarray(
    [
      ['--author', 'Errado'],
      ['--description', 'Errado'],
      ['--rights', ''],
      ['--contributor', ''],
      ['--date', '1999'],
      ['--type', 'arquivo'],
      ['--add-tag', 'erro'],
      ['--remove-tag', 'jongo'],
      ['--public'],
    ],
    { minLength: 6 },
  );
  const story = fc.record({
    records: fc.array(record, { minLength: 200, maxLength: 200 }),
    flags,
    lostReplies: fc.array(fc.nat(150), { minLength: 2, maxLength: 4 }),
    cutAt: fc.nat(150),
  });

  test(
    'a wrong edit of 200 items is undone to the letter, through lost replies and a cut',
    { timeout: 120_000 * RUNS },
    () =>
      fc.assert(
        fc.asyncProperty(story, async ({ records, flags, lostReplies, cutAt }) => {
          const { mucua, bbx, stored, history } = await curator({ quirks: QUIRKS });
          const items = records.map((fields, index) => mucua.addMidia(`Item ${index}`, fields));
          const state = () => items.map((item) => ({ ...stored(item), last_update: null }));
          const before = structuredClone(state());
          const losses = lostReplies.map((skip) => ({ match: /^PUT/, do: 'lose-reply', skip }));

          mucua.faults.set(...losses);
          const edit = await bbx(
            ['midia', 'edit', '-', '--title', 'Errado', ...flags.flat(), '--yes'],
            piped(items),
          );
          expect([edit.code, new Set(state().map(({ title }) => title))]).toEqual([0, new Set(['Errado'])]);

          const stop = new AbortController();
          mucua.faults.set({ match: /^PUT/, do: () => void stop.abort(), skip: cutAt }, ...losses);
          expect((await bbx('undo --yes', { signal: stop.signal })).code).toBe(130);
          expect((await bbx('undo --yes')).code).toBe(0);
          expect(state()).toEqual(before);
          expect((await history()).at(-1)).toMatchObject({
            command: 'midia edit',
            undoable: false,
            undone: true,
            count: 200,
          });
        }),
        { numRuns: RUNS, seed: 13, endOnFailure: true },
      ),
  );

  test('a field that somebody changed since is left and named; an undo can itself be undone', async () => {
    const { mucua, bbx, stored, change, history } = await curator();
    const roda = mucua.addMidia('Roda', { rights: 'CC BY' });
    await bbx(`midia edit ${roda.ref} --author Zé --rights CC0`);
    change(roda, { rights: 'Todos' });
    expect((await bbx('undo --dry-run')).rows).toHaveLength(2);
    expect((await bbx('undo --json')).error.kind).toBe('needs_flag');
    const run = await bbx('undo --yes');
    expect([run.code, stored(roda).author, stored(roda).rights]).toEqual([3, null, 'Todos']);
    expect(run.stderr).toContain('In “Roda”, what has changed since was left alone: Rights.');
    expect((await bbx('undo --yes --json')).error.kind).toBe('nothing_to_undo');

    await bbx(`undo ${(await history())[0].id} --yes`);
    expect(stored(roda).author).toBe('Zé');
  });

  test('a dry run says what will happen, and not as if it had', async () => {
    const { mucua, bbx } = await curator();
    await bbx(`midia delete ${mucua.addMidia('Roda').smid} --yes`);
    const { stdout } = await bbx('undo --dry-run', { terminal: true });
    expect(stdout).toMatch(/Roda\s+The item comes back/);
  });

  test('the question says what would be public again', async () => {
    const { mucua, bbx } = await curator();
    const items = [mucua.addMidia('A'), mucua.addMidia('B'), mucua.addMidia('C', { is_public: false })];
    const question = async () => (await bbx('undo', { terminal: true, answers: ['n'] })).stderr;
    await bbx(`midia edit ${items[0].ref} --private`);
    expect(await question()).toContain('1 item or file becomes public again.');
    await bbx('midia delete - --yes', piped(items));
    expect(await question()).toContain('1 item or file becomes public again.');
  });

  test('the old values are on disk before the write is sent, so a killed edit can be undone', async () => {
    const { mucua, bbx, stored, history, historyText } = await curator();
    const roda = mucua.addMidia('Roda', { author: 'Dona Rosa' });
    const edit = bbx.spawn(['midia', 'edit', roda.ref, '--author', 'Zé']);
    let seen = '';
    mucua.faults.set({ match: /^PUT/, do: () => void ((seen = historyText()), edit.child.kill('SIGKILL')) });
    await edit.ended;
    expect(seen).toContain('Dona Rosa');
    expect(await history('--failed')).toMatchObject([{ result: 'unknown', undoable: true }]);
    expect((await bbx('undo --yes')).code).toBe(0);
    expect(stored(roda).author).toBe('Dona Rosa');
  });

  test('publishing that a mucua cannot take back is said before and after', async () => {
    const { mucua, bbx, stored } = await curator({ quirks: ['publish-call'] });
    const roda = mucua.addMidia('Roda', { status: 'draft' });
    mucua.faults.set({ match: /^PUT/, do: 'lose-reply' });
    expect((await bbx('midia edit - --status published --author Zé --yes', piped([roda]))).stderr).toContain(
      'no way from published',
    );
    const run = await bbx('undo --yes --json');
    expect([run.code, run.json.results[0].lost]).toEqual([3, ['status']]);
    expect(stored(roda)).toMatchObject({ status: 'published', author: null });
  });

  test('galaxias, mucuas and mocambolas go back, pictures included', async () => {
    const { mucua, bbx } = await curator({}, { 'a.png': PNG });
    const state = () =>
      structuredClone(['galaxias', 'mucuas', 'mocambolas'].flatMap((table) => mucua.db.all(table))).map(
        ({ name, description, is_public, email, content }) => ({
          name,
          description,
          is_public,
          email,
          content,
        }),
      );
    const before = state();
    await bbx(`galaxias edit ${mucua.home.galaxia_smid} --name Outra --private --picture a.png`);
    await bbx(`mucuas edit ${mucua.home.mucua_smid} --description Errado`);
    await bbx(['mocambolas', 'edit', '--email', '', '--name', 'Errado']);
    expect(state()).not.toEqual(before);
    for (let count = 0; count < 3; count++) expect((await bbx('undo --yes')).code).toBe(0);
    expect(state()).toEqual(before);
  });
});

describe.each(['md5', 'opaque'])('files, with %s sums', (hash) => {
  test('each change is undone in turn, also across a deletion', async () => {
    const { mucua, bbx, stored, filesOf } = await curator({ hash }, { 'c.jpg': 'ccc' });
    const roda = mucua.addMidia('Roda', {
      files: { 'a.jpg': 'aaa', 'b.jpg': 'bbb' },
      is_public: false,
      author: 'Rosa',
    });
    const now = () =>
      mucua.db.all('acervo').map((item) => [item.is_public, item.status, item.author, filesOf(item)]);
    const states = [];
    for (const command of [
      'caption % a.jpg Tambor',
      'attach % c.jpg',
      'cover % b.jpg',
      'detach % a.jpg',
      'caption % b.jpg Roda',
      'edit % --author Zé',
      'delete %',
    ]) {
      states.push(now());
      expect((await bbx(`midia ${command.replace('%', roda.ref)} --yes`)).code, command).toBe(0);
    }
    expect(stored(roda)).toBeUndefined();
    for (const [index, state] of states.reverse().entries()) {
      const run = await bbx('undo --yes');
      expect([run.code, now()], run.stderr).toEqual([0, state]);
      if (index === 0)
        expect(run).toMatchObject({
          stdout: expect.stringMatching(/“Roda” is back, with a new link: \w+/),
          stderr: expect.stringContaining('1 item is back, with a new link'),
        });
    }
  });

  test('a text and its fields go back together, unless somebody rewrote it', async () => {
    const { mucua, bbx, stored, change, filesOf, history } = await curator({ hash }, { 'n.md': 'novo' });
    const festa = mucua.addArtigo('Festa', { files: { 'festa.md': '\uFEFFvelho\r\n', 'a.jpg': 'aaa' } });
    await bbx(`artigo edit ${festa.ref} --file n.md --title Outra`);
    expect(await history()).toMatchObject([{ command: 'artigo edit' }]);
    await bbx('undo --yes');
    expect([stored(festa).title, filesOf(stored(festa))]).toEqual(['Festa', filesOf(festa)]);

    await bbx(`artigo edit ${festa.ref} --file n.md`);
    change(festa, { content: [mucua.state.keepBytes('festa.md', Buffer.from('do Bento'))] });
    const run = await bbx('undo --yes --json');
    expect([run.code, run.json.results[0].left]).toEqual([3, ['festa.md']]);
    expect(filesOf(stored(festa))).toEqual([['festa.md', null, 'do Bento']]);
  });
});

describe('deleting', () => {
  test('an undo that is cut makes each item once when repeated', async () => {
    const { mucua, bbx, filesOf } = await curator({ quirks: QUIRKS });
    const items = ['A', 'B'].map((title) =>
      mucua.addMidia(title, { files: { 'a.jpg': title, 'b.jpg': `${title}2` } }),
    );
    await bbx('midia delete - --yes', piped(items));
    const stop = new AbortController();
    mucua.faults.set({
      match: /^GET .*acervo\/midia\//,
      do: () => void (mucua.lines(/^POST .*upload/).length > 0 && stop.abort()),
      times: 100,
    });
    expect((await bbx('undo --yes', { signal: stop.signal })).code).toBe(130);
    expect((await bbx('undo --yes')).code).toBe(0);
    const back = mucua.db.all('acervo').sort((first, second) => first.title.localeCompare(second.title));
    expect(back.map((item) => [item.title, item.status, filesOf(item)])).toEqual(
      items.map((item) => [item.title, 'published', filesOf(item)]),
    );
  });

  test('over the limit a person is asked, and a script’s --yes is refused', async () => {
    const { mucua, bbx, stored, change, filesOf } = await curator();
    const [asked, scripted] = ['A', 'B'].map((title) => {
      const item = mucua.addMidia(title, { files: { 'a.mp4': title, 'a.srt': 'legenda' } });
      change(item, { content: [{ ...item.content[0], size: 100_000_001 }, item.content[1]] });
      return item;
    });
    expect((await bbx(`midia delete ${asked.ref}`, { terminal: true, answers: ['y', 'n', 'n'] })).code).toBe(
      2,
    );
    expect(stored(asked)).toBeDefined();
    expect((await bbx(`midia delete ${asked.ref}`, { terminal: true, answers: ['y', 'y'] })).code).toBe(0);

    const run = await bbx(`midia delete ${scripted.ref} --yes --json`);
    expect(run.error).toMatchObject({ kind: 'too_big_to_keep' });
    expect((await bbx(`midia detach ${scripted.ref} a.mp4 --yes --json`)).error.kind).toBe('too_big_to_keep');
    expect(stored(scripted).content).toHaveLength(2);
    await bbx(`midia delete ${scripted.ref}`, { terminal: true, answers: ['y', 'n', 'y'] });
    const undo = await bbx('undo --yes --json');
    expect([undo.code, undo.json.results[0].lost]).toEqual([3, ['a.mp4']]);
    await bbx('undo --yes');
    expect(mucua.db.all('acervo').map((item) => filesOf(item).map(([name]) => name))).toEqual([
      ['a.srt'],
      ['a.mp4', 'a.srt'],
    ]);
  });

  test('with --no-keep nothing stays, and undo does not take an older action for it', async () => {
    const { mucua, bbx, stored, historyText } = await curator();
    const [roda, secret] = [
      mucua.addMidia('Roda'),
      mucua.addMidia('B', { description: 'sigilo', files: { 'a.txt': 'sigilo' } }),
    ];
    await bbx(`midia edit ${roda.ref} --author Zé`);
    await bbx(`midia delete ${secret.ref} --yes --no-keep`);
    expect(historyText()).not.toContain('sigilo');
    expect((await bbx('undo --yes --json')).error.kind).toBe('not_undoable');
    expect(stored(roda).author).toBe('Zé');
  });

  test('what is kept is private, and goes after 30 days or with history clear', async () => {
    const { mucua, bbx, history, historyFiles, historyText } = await curator();
    const remove = (bytes) =>
      bbx(`midia delete ${mucua.addMidia('Roda', { files: { 'a.txt': bytes } }).ref} --yes`);
    await remove('primeiro');
    expect(historyFiles().map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
    const entry = historyFiles().find((path) => path.endsWith('.writes'));
    for (const path of [entry, entry.replace(/writes$/, 'kept')])
      renameSync(path, path.replace(/\d{13}(?=-\w{8}\.\w+$)/, String(Date.now() - 31 * 86_400_000)));
    await remove('segundo');
    expect(historyText()).not.toContain('primeiro');
    expect((await history()).map(({ undoable }) => undoable)).toEqual([true, false]);

    expect((await bbx('history clear')).code).toBe(2);
    expect((await bbx('history clear --yes --json')).json).toEqual({ cleared: 2 });
    expect([await history(), historyText()]).toEqual([[], expect.not.stringMatching(/segundo|Roda/)]);
  });
});

describe('the history', () => {
  test('lists imports and failed runs beside edits, and undo takes an import back', async () => {
    const { mucua, bbx, history } = await curator({}, { 'a.txt': 'aaa' });
    await bbx('upload a.txt --yes');
    await bbx('sync', { env: { BBX_USERNAME: '', BBX_PASSWORD_FILE: '' } });
    await bbx('sync');
    expect((await history()).map(({ command, result, undoable }) => [command, result, undoable])).toEqual([
      ['sync', 'done', false],
      ['sync', 'failed', false],
      ['upload', 'done', true],
    ]);
    expect(await history('--failed --since 12h')).toMatchObject([{ error: { kind: 'login_needed' } }]);
    expect(await history('--since 2999')).toEqual([]);
    expect((await bbx('undo --yes')).code).toBe(0);
    expect(mucua.db.all('acervo')).toEqual([]);
    await bbx('history clear --yes');
    expect(await history()).toEqual([]);
  });

  test('holds no password or answer, even when the mucua quotes one', async () => {
    const { mucua, bbx, history, historyText } = await curator();
    const create = 'mocambolas create dandara --recovery-question Rio? --password-stdin';
    mucua.faults.set({
      match: /^POST .*mocambola$/,
      do: () => Response.json({ detail: 'fraca: s3nha' }, { status: 400 }),
    });
    await bbx(create, { stdin: 's3nha\nr3sposta\n' });
    await bbx(create, { stdin: 's3nha\nr3sposta\n' });
    await bbx('mocambolas recover dandara --password-stdin', { stdin: 'r3sposta\nn0va\n' });
    expect((await history()).map(({ result, undoable }) => [result, undoable])).toEqual([
      ['done', false],
      ['done', false],
      ['failed', false],
    ]);
    expect(historyText()).not.toMatch(/s3nha|r3sposta|n0va|semente|eyJ/);
  });

  test('shows values as text, and survives a torn, a damaged and a newer entry', async () => {
    const { mucua, bbx, history, historyFiles } = await curator();
    const roda = mucua.addMidia('Roda\x1b]0;x\x07', { author: 'Rosa\x1b[31m' });
    for (const author of ['A', 'B', 'C']) await bbx(`midia edit ${roda.ref} --author ${author}`);
    const [torn, damaged, newer] = historyFiles().sort();
    appendFileSync(torn, '{"is":"wri');
    appendFileSync(damaged, 'lixo\n');
    writeFileSync(newer, '{"version":2}\n');
    const listed = await history();
    expect(listed.map(({ error, undoable }) => error?.kind ?? undoable)).toEqual([
      'store_too_new',
      'store_damaged',
      true,
    ]);
    const shown = await bbx(`history show ${listed[2].id.slice(0, 6)}`, {
      terminal: true,
      env: { NO_COLOR: '1' },
    });
    expect(shown.raw).toMatch(/Author: Rosa.* → A/);
    for (const code of ['\x1b]', '\x1b[31m']) expect(shown.raw).not.toContain(code);
    expect((await bbx('history show zzz')).code).toBe(5);
  });

  test('keeps failures and edits however many runs go well', async () => {
    const { mucua, bbx, history, historyFiles } = await curator();
    await bbx(`midia edit ${mucua.addMidia('Roda').ref} --author Zé`);
    const folder = dirname(historyFiles()[0]);
    for (let count = 1; count <= 2010; count++)
      writeFileSync(
        join(folder, `${Date.now() + count}-${count.toString(16).padStart(8, '0')}.runs`),
        '{"version":1,"command":"sync"}\n{"is":"ended"}\n',
      );
    expect((await history()).at(-1).command).toBe('midia edit');
    expect(historyFiles()).toHaveLength(2001);
  });

  test('where it cannot be written, hiding goes on with a warning, and no old value is overwritten', async () => {
    const { mucua, bbx, stored, historyFiles } = await curator();
    const roda = mucua.addMidia('Roda', { files: { 'a.jpg': 'aaa' } });
    await bbx(`midia edit ${roda.ref} --author A`);
    const folder = dirname(historyFiles()[0]);
    renameSync(folder, `${folder}-old`);
    writeFileSync(folder, '');
    writeFileSync(join(bbx.cwd, 's.csv'), `ref,author\n${roda.ref},B\n`);
    for (const edit of [`edit ${roda.ref} --author B`, 'edit --sheet s.csv --yes', `caption ${roda.ref} 1 B`])
      expect((await bbx(`midia ${edit}`)).stderr).toContain('This computer refused');
    expect((await bbx('midia edit - --private --yes', piped([roda]))).stderr).toContain('cannot be undone');
    expect((await bbx('midia edit - --author C --yes', piped([roda]))).code).not.toBe(0);
    expect((await bbx('midia delete - --yes', piped([roda]))).code).toBe(3);
    expect(stored(roda)).toMatchObject({ author: 'A', is_public: false });
    expect((await bbx(`midia delete ${roda.ref} --yes`)).code).toBe(1);
    expect((await bbx(`midia delete ${roda.ref} --yes --no-keep`)).code).toBe(0);
  });
});

describe('a removed file stays kept', () => {
  const ended = () => Response.json({ detail: 'Token inválido' }, { status: 401 });

  test('when the login ends just after the mucua removed it', async () => {
    const { mucua, bbx, stored, filesOf } = await curator();
    const album = mucua.addMidia('Álbum', { files: { 'a.jpg': 'a', 'b.jpg': 'b' } });
    mucua.faults.set({ match: /^DELETE/, do: () => mucua.faults.set({ match: /./, do: ended, times: 9 }) });
    expect((await bbx(`midia detach ${album.ref} b.jpg --yes`)).code).not.toBe(0);
    mucua.faults.set();
    await bbx('undo --yes');
    expect(filesOf(stored(album))).toEqual(filesOf(album));
  });

  test('when a removal lands late, so that the second one finds nothing', async () => {
    const { mucua, bbx, stored, filesOf, change } = await curator();
    const album = mucua.addMidia('Álbum', { files: { 'a.jpg': 'a', 'b.jpg': 'b' } });
    const land = () => {
      change(album, { content: album.content.slice(0, 1) });
      return Response.json({ detail: 'Arquivo não encontrado' }, { status: 404 });
    };
    mucua.faults.set({ match: /^DELETE/, do: 504 }, { match: /^DELETE/, do: land });
    expect((await bbx(`midia detach ${album.ref} b.jpg --yes --wait 0.05`)).code).toBe(0);
    await bbx('undo --yes');
    expect(filesOf(stored(album))).toEqual(filesOf(album));
  });

  test('when the login ends just after a text was replaced', async () => {
    const { mucua, bbx, stored, filesOf } = await curator({}, { 'new.md': 'new' });
    const artigo = mucua.addArtigo('Festa', { files: { 'a.md': 'old' } });
    const end = () => mucua.faults.set({ match: /./, do: ended, times: 9 });
    mucua.faults.set({ match: /^POST .*blog\/content/, do: end });
    expect((await bbx(`artigo edit ${artigo.ref} --file new.md`)).code).not.toBe(0);
    mucua.faults.set();
    await bbx('undo --yes');
    expect(filesOf(stored(artigo))).toEqual(filesOf(artigo));
  });
});

test('--keep-files deletes no item whose record cannot be kept', async () => {
  const { mucua, bbx, stored, historyFiles } = await curator();
  const roda = mucua.addMidia('Roda');
  await bbx(`midia edit ${roda.ref} --author Zé`);
  const folder = dirname(historyFiles()[0]);
  renameSync(folder, `${folder}-aside`);
  writeFileSync(folder, '');
  expect((await bbx(`midia delete ${roda.ref} --keep-files --yes`)).code).not.toBe(0);
  expect(stored(roda)).toBeDefined();
});
