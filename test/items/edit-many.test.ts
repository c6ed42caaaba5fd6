import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { curator, piped } from '../support/history.js';

test('she sees what will change and is asked; a dry run and a no send nothing', async () => {
  const { mucua, bbx, stored } = await curator();
  const [roda, toque] = [
    mucua.addMidia('Roda', { tags: ['avô', 'avó'] }),
    mucua.addMidia('Toque', { tags: ['jongo'] }),
  ];
  const edit = `midia edit ${roda.ref} ${toque.ref} --add-tag jongo --remove-tag avô`;

  expect((await bbx(`${edit} --dry-run`)).rows).toEqual([[roda.ref, 'tags', 'avô, avó', 'avó, jongo']]);
  expect((await bbx(`${edit} --json`)).error.kind).toBe('needs_flag');
  expect((await bbx(edit, { terminal: true, answers: ['n'] })).code).toBe(2);
  expect(mucua.lines(/^PUT/)).toEqual([]);

  const run = await bbx(edit, { terminal: true, answers: ['y'] });
  expect(run.stdout).toContain('+ avó, jongo');
  expect(run.stderr).toMatch(/1 item changed\. 1 needed no change\.\nTo take it back: bbx undo \w{8}/);
  expect(stored(roda).tags).toEqual(['avó', 'jongo']);
  expect(mucua.lines(/^PUT/)).toHaveLength(1);
});

test('no refs on standard input is nothing to do, and one typed ref asks nothing', async () => {
  const { mucua, bbx } = await curator();
  const artigo = mucua.addArtigo('Festa', { tags: ['festa'] });
  for (const command of [
    'midia edit - --private',
    'artigo edit - --private',
    'midia delete -',
    'artigo delete -',
  ]) {
    const run = await bbx(`${command} --yes --json`, { stdin: '\n' });
    expect([run.code, run.json.results]).toEqual([0, []]);
  }
  expect(mucua.lines()).toEqual([]);
  expect((await bbx(`artigo edit ${artigo.ref} --add-tag roça --json`)).json).toMatchObject({
    tags: ['festa', 'roça'],
    changed: ['tags'],
  });
  expect((await bbx('artigo edit - --file - --json')).error.kind).toBe('conflicting_options');
});

test('a missing item, a refused one and one that changed at the prompt each fail alone', async () => {
  const { mucua, bbx, stored, change, history } = await curator();
  const items = ['A', 'B', 'C', 'D'].map((title) => mucua.addMidia(title, { author: 'Rosa' }));
  const [first, refused, moved, beside] = items;
  mucua.faults.set(
    {
      match: new RegExp(`^PUT .*${refused.smid}`),
      do: () => Response.json({ detail: 'no' }, { status: 400 }),
    },
    { match: /^PUT/, do: () => void (change(moved, { author: 'Bento' }), change(beside, { rights: 'CC0' })) },
  );
  const run = await bbx('midia edit - --author Zé --yes --json', piped([...items, { ref: `${first.ref}x` }]));
  expect([run.code, ...run.json.results.map(({ result }) => result)]).toEqual([
    3,
    'updated',
    'failed',
    'failed',
    'updated',
    'failed',
  ]);
  expect(run.json.results[2].reason).toContain('Somebody changed “C” in the meantime (author)');
  expect(items.map((item) => stored(item).author)).toEqual(['Zé', 'Rosa', 'Bento', 'Zé']);
  expect(stored(beside).rights).toBe('CC0');
  expect(await history()).toMatchObject([{ id: run.json.history, command: 'midia edit', result: 'partial' }]);
});

test('a row of a sheet whose field changed after the plan fails', async () => {
  const { mucua, bbx, stored, change } = await curator();
  const [roda, toque] = [mucua.addMidia('Roda'), mucua.addMidia('Toque')];
  writeFileSync(`${bbx.cwd}/s.csv`, `ref;author\n${roda.ref};Zé\n${toque.ref};Zé\n`);
  mucua.faults.set({ match: /^PUT/, do: () => void change(toque, { author: 'Bento' }) });
  const run = await bbx('midia edit --sheet s.csv --yes --json');
  expect([run.code, ...run.json.results.map(({ result }) => result)]).toEqual([3, 'updated', 'failed']);
  expect(stored(toque).author).toBe('Bento');
  await bbx('undo --yes');
  expect([stored(roda).author, stored(toque).author]).toEqual([null, 'Bento']);
});

test('tags rename merges spellings in the archive and the blog, and plain tags still lists', async () => {
  const { mucua, bbx, stored } = await curator();
  const items = [
    mucua.addMidia('A', { tags: ['roda', 'Canção'.normalize('NFD'), 'festa'], is_public: false }),
    mucua.addMidia('B', { tags: ['canção', 'cancao'] }),
    mucua.addArtigo('C', { tags: ['cancao'] }),
    mucua.addMidia('D', { tags: ['CANCAO'] }),
  ];
  const before = items.map(({ tags }) => tags);
  expect((await bbx('tags rename Canção cancao --to canção --yes')).code).toBe(0);
  expect(items.map((item) => stored(item).tags)).toEqual([
    ['roda', 'canção', 'festa'],
    ['canção'],
    ['canção'],
    ['CANCAO'],
  ]);
  expect((await bbx('tags')).rows).toContainEqual(['CANCAO', '1']);
  expect((await bbx('tags rename nada --to algo --yes')).stderr).toContain('No item has this tag: nada');
  expect((await bbx('tags rename CANCAO --yes')).code).toBe(2);
  await bbx('undo --yes');
  expect(items.map((item) => stored(item).tags)).toEqual(before);
});

test('deleting many spares an item that changed after the list, or whose file cannot be kept', async () => {
  const { mucua, bbx, stored, change } = await curator();
  const [gone, moved, huge] = ['A', 'B', 'C'].map((title) =>
    mucua.addMidia(title, { files: { 'a.jpg': title } }),
  );
  change(huge, { content: [{ ...huge.content[0], size: 100_000_001 }] });
  const all = piped([gone, moved, huge]);
  expect((await bbx('midia delete - --dry-run', all)).rows.map(([, result]) => result)).toEqual([
    'planned',
    'planned',
    'planned',
  ]);
  expect((await bbx('midia delete - --json', all)).error.kind).toBe('needs_flag');

  mucua.faults.set({ match: /^DELETE/, do: () => void change(moved, { author: 'Bento' }) });
  const run = await bbx('midia delete - --yes --json', all);
  expect([run.code, ...run.json.results.map(({ result }) => result)]).toEqual([
    3,
    'deleted',
    'failed',
    'failed',
  ]);
  expect(run.stderr).toContain('--keep-files');
  expect([gone, moved, huge].map((item) => Boolean(stored(item)))).toEqual([false, true, true]);
  expect((await bbx('midia delete - --yes --keep-files --json', piped([huge]))).json.results).toMatchObject([
    { result: 'deleted', kept: 'all' },
  ]);
});

test('an error away from a terminal names the mucua', async () => {
  const { mucua, bbx } = await curator();
  const host = new URL(mucua.url).host;
  expect((await bbx('midia show nada')).stderr).toContain(`[${host}]`);
  expect((await bbx('midia show nada --json')).error.mucua).toBe(host);
  expect((await bbx('midia show nada', { terminal: true })).stderr).not.toContain(host);
});

test('an account with no recovery answer is warned of, and the list shows roles', async () => {
  const { bbx } = await curator();
  expect((await bbx('mocambolas create dandara --password-stdin', { stdin: 'segredo\n' })).stderr).toContain(
    'no recovery answer',
  );
  expect((await bbx('mocambolas list ana')).rows[0][3]).toContain('acervo.editor');
});
