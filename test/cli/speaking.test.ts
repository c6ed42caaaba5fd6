import { execFile } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const BIN = fileURLToPath(new URL('../../bin/bbx.js', import.meta.url));
const numbers = (count) => Array.from({ length: count }, (_, index) => index + 10);
const filesIn = (folder, count) =>
  Object.fromEntries(numbers(count).map((n) => [`${folder}/${n}.txt`, `text ${n}`]));
const linesOf = (text) => text.trim().split('\n');

async function ana(files) {
  const mucua = await startMucua();
  return { mucua, bbx: newUser({ mucua, as: 'ana', files }) };
}

test('34 files that share a warning and 121 rows that share an error take a few lines', async () => {
  const rows = numbers(121).map((n) => `a.txt,maybe${n}\n`);
  const sheet = `file,public\nb.txt,yes\n${rows.join('')}`;
  const { bbx } = await ana({ ...filesIn('d', 34), 'd/a.txt': 'a', 'd/b.txt': 'b', 's.csv': sheet });
  const { code, stderr, rows: results } = await bbx('upload d --sheet s.csv');
  expect(code).toBe(3);
  expect(results.filter(([, result]) => result === 'failed')).toHaveLength(121);
  expect(stderr).toMatch(/121 with the same problem.*\n( {2}Row \d.*maybe.*\n){3}Write yes or no\.\n/);
  expect(stderr).toMatch(/34 files .*: (\S+\.txt, ){3}and 31 more/);
  expect(linesOf(stderr).length).toBeLessThan(12);

  const edited = await bbx('midia edit d --sheet s.csv');
  expect(edited.stderr).toMatch(/121 with the same problem.*\n( {2}Row \d.*\n){3}(?! )/);
});

test('files that are too large are told once, on the last lines', async () => {
  const { mucua, bbx } = await ana(filesIn('d', 5));
  mucua.faults.set({ match: /^POST .*upload/, do: 413, times: Infinity });
  const { stderr } = await bbx('upload d');
  expect(linesOf(stderr).slice(-6)).toEqual([
    expect.stringContaining('5 with the same problem'),
    ...Array(3).fill(expect.stringContaining('client_max_body_size')),
    expect.stringMatching(/^Ask whoever runs the mucua/),
    expect.stringContaining('nothing goes twice'),
  ]);

  const args = ['-c', '"$0" "$1" upload d/10.txt 2>&1', process.execPath, BIN];
  const both = await new Promise((resolve) =>
    execFile('/bin/sh', args, { cwd: bbx.cwd, env: bbx.env }, (_error, stdout) => resolve(stdout)),
  );
  expect(both.match(/client_max_body_size/g)).toHaveLength(1);
});

test.each([false, true])('why files are private is said once (on a terminal: %s)', async (terminal) => {
  const { bbx } = await ana({ ...filesIn('d/privado', 4), 'd/a.txt': 'a' });
  const { code, stderr } = await bbx('upload d', { terminal, answers: ['y'] });
  expect(code).toBe(0);
  expect(stderr.match(/4 private/g)).toHaveLength(1);
  expect(stderr.match(/hides from visitors/g)).toHaveLength(1);
});

test('a batch tells alike failures as a count, three examples and one next step', async () => {
  const { mucua, bbx } = await ana(filesIn('d', 5));
  const refs = (await bbx('upload d --json')).json.results.map(({ ref }) => ref);
  async function expectGrouped(args) {
    const { stderr } = await bbx(args);
    expect(stderr, args).toMatch(/5 with the same problem.*\n( {2}.*\n){3}(?! )/);
    expect(linesOf(stderr).length, stderr).toBeLessThan(9);
  }

  await bbx('download --all -o out');
  for (const name of readdirSync(join(bbx.cwd, 'out')).filter((each) => each.endsWith('.txt')))
    writeFileSync(join(bbx.cwd, 'out', name), 'mine');
  await expectGrouped('download --all -o out');
  const unknown = numbers(5).map((n) => `nothingHere${n}`);
  await expectGrouped(`download ${unknown.join(' ')} -o out`);
  await expectGrouped(`pedidos add ${unknown.join(' ')}`);

  await bbx(`midia edit ${refs.join(' ')} --author Rosa --yes`);
  mucua.faults.set({ match: /^(PUT|DELETE) /, do: 413, times: Infinity });
  await expectGrouped('undo --yes');
  await expectGrouped('imports undo --yes --force');
});
