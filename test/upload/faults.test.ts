import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CREATE, expectExactlyOnce, itemsOn, resultsOf, SEND, textsOn, WRITE } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { clientFor, startMucua } from '../support/mucua.js';

const FILES = { 'd/a.jpg': 'aaa', 'd/b.jpg': 'bbb', 'd/c.jpg': 'ccc' };

async function ana(behaviour = {}, files = FILES) {
  const mucua = await startMucua(behaviour);
  return { mucua, bbx: newUser({ mucua, as: 'ana', files }) };
}

const journalsOf = ({ home }) =>
  readdirSync(join(home, 'state'), { recursive: true }).flatMap((path) =>
    /imports.*\.jsonl$/.test(path) ? join(home, 'state', path) : [],
  );

const before = (match, act, skip = 0) => ({ match, skip, do: () => void act() });

test.each(
  ['lose-reply', 'drop-reply', 'late', 'cut'].flatMap((fault) => [
    [fault, 'create', CREATE],
    [fault, 'upload', SEND],
  ]),
)('after %s on the %s, bbx looks and does not send it again', async (fault, _, match) => {
  const { mucua, bbx } = await ana({ hash: 'opaque' });
  mucua.faults.set({ match, do: fault, skip: 1, seconds: 0.1 });
  expect((await bbx('upload d')).code).toBe(0);
  expect(mucua.lines(match)).toHaveLength(3);
  expectExactlyOnce(mucua, FILES);
});

test.each(
  [502, 500, 'reset', 'portal'].flatMap((fault) => [
    [fault, CREATE],
    [fault, SEND],
  ]),
)('a write that %s kept from the mucua is sent again after the grace: %s', async (fault, match) => {
  const { mucua, bbx } = await ana();
  mucua.faults.set({ match, do: fault, skip: 1 });
  expect((await bbx('upload d --wait 0.05')).code).toBe(0);
  expectExactlyOnce(mucua, FILES);
});

test.each([
  ['md5', CREATE],
  ['md5', SEND],
  ['opaque', SEND],
])('a write that lands after its grace is tidied away: %s %s', async (hash, match) => {
  const { mucua, bbx } = await ana({ hash });
  let land;
  const until = new Promise((resolve) => (land = resolve));
  mucua.faults.set(
    { match, do: 'late', until },
    before(SEND, () => land(), 2),
  );
  expect((await bbx('upload d --wait 0.05')).code).toBe(0);
  expectExactlyOnce(mucua, FILES);
});

test('someone’s empty midia of the same title is neither adopted nor deleted', async () => {
  const { mucua, bbx } = await ana();
  const { smid } = mucua.addMidia('a', { creator: 'ana', created: mucua.state.stamp() });
  mucua.faults.set({ match: CREATE, do: 502 });
  await bbx('upload d --wait 0.05');
  expect(mucua.db.get('acervo', smid).content).toEqual([]);
  expect(itemsOn(mucua)).toHaveLength(4);
});

test('with the journal lost between a create and its file, the rerun fills that midia', async () => {
  const { mucua, bbx } = await ana();
  const linkDown = () => {
    mucua.faults.set({ match: /./, do: 'reset', times: Infinity });
    return new Response('', { status: 502 });
  };
  mucua.faults.set({ match: SEND, do: linkDown, skip: 1 });
  expect((await bbx('upload d --tags festa --wait 0')).code).toBe(6);
  const { smid } = itemsOn(mucua).find(({ content }) => content.length === 0);
  mucua.faults.set();
  rmSync(join(bbx.home, 'state'), { recursive: true });
  expect((await bbx('upload d --tags festa --json')).json.results[1].smid).toBe(smid);
  expectExactlyOnce(mucua, FILES);
});

test.each([
  ['nothing amiss', {}, 1],
  ['another creator', { creator: 'bento' }, 0],
  ['one more field', { rights: 'CC BY' }, 0],
  ['another visibility', { is_public: false }, 0],
  ['an earlier time', { created: '2024-01-01T11:00:00' }, 0],
  ['a much later time', { created: '2024-01-09T12:00:00' }, 0],
])('an empty midia that no journal knows is filled only if it fits: %s', async (_, odd, files) => {
  const { mucua, bbx } = await ana();
  const own = { creator: 'ana', status: 'draft' };
  mucua.addMidia('a', { ...own, files: { 'a.jpg': 'aaa' } });
  const { smid } = mucua.addMidia('b', { ...own, ...odd });
  expect((await bbx('upload d')).code).toBe(0);
  expect(mucua.db.get('acervo', smid).content).toHaveLength(files);
});

test.each([413, 500])('a file that always gets %s fails alone and leaves no empty midia', async (status) => {
  const { mucua, bbx } = await ana();
  mucua.faults.set({ match: SEND, do: status, skip: 1, times: status === 413 ? 1 : 3 });
  const run = await bbx('upload d --json --wait 0.05');
  expect([run.code, resultsOf(run)['d/b.jpg']]).toEqual([3, 'failed']);
  expect(run.json.results[1].reason).toMatch(
    status === 413 ? /b\.jpg \(3 B\).*client_max_body_size/ : /HTTP 500/,
  );
  expectExactlyOnce(mucua, ['aaa', 'ccc']);
  expect((await bbx('upload d --json')).json.import).toBe(run.json.import);
  expectExactlyOnce(mucua, FILES);
});

test('a 413 in mid-body is told as such', async () => {
  const { mucua, bbx } = await ana({}, { 'big.mp4': Buffer.alloc(12_000_000) });
  mucua.faults.set({ match: SEND, do: 413, times: Infinity });
  expect((await bbx('upload big.mp4')).stderr).toMatch(/big\.mp4 \(12 MB\).*client_max_body_size/);
  expect(itemsOn(mucua)).toEqual([]);
});

test('the queue waits for a link that is down, and stops whole if it stays down', async () => {
  const { mucua, bbx } = await ana();
  const outage = (times) => before(SEND, () => mucua.faults.set({ match: /./, do: 'reset', times }));
  mucua.faults.set(outage(Infinity));
  const stopped = await bbx('upload d --json --wait 0.05');
  expect([stopped.code, stopped.error.kind]).toEqual([6, 'unreachable']);
  expect(mucua.lines(CREATE)).toHaveLength(2);

  mucua.faults.set(outage(2));
  const resumed = await bbx('upload d --json --wait 0.4');
  expect([resumed.code, resumed.json.import]).toEqual([0, stopped.json.import]);
  expectExactlyOnce(mucua, FILES);
});

test('a silent socket times out, and a slow steady one finishes', async () => {
  const { mucua, bbx } = await ana({}, { 'a.txt': 'x'.repeat(1200) });
  mucua.faults.set({ match: SEND, do: 'silence' });
  expect((await bbx('upload a.txt --timeout 0.3 --wait 0')).code).toBe(6);
  expect((await bbx('upload a.txt --timeout 0.3 --limit-rate 2k')).code).toBe(0);
  expect(textsOn(mucua)).toHaveLength(1);
});

test.each([
  ['grows', (path) => appendFileSync(path, 'more')],
  ['goes away', (path) => rmSync(path)],
])('a file that %s meanwhile is not marked done', async (_, change) => {
  const { mucua, bbx } = await ana();
  mucua.faults.set(before(CREATE, () => change(join(bbx.cwd, 'd/a.jpg'))));
  expect(resultsOf(await bbx('upload d --json'))['d/a.jpg']).toBe('failed');
  expectExactlyOnce(mucua, ['bbb', 'ccc']);
});

test('a file that grows in mid-body is not stored', async () => {
  const { mucua, bbx } = await ana({}, { 'a.txt': 'x'.repeat(1000) });
  mucua.faults.set(before(SEND, () => appendFileSync(join(bbx.cwd, 'a.txt'), 'more')));
  expect((await bbx('upload a.txt --limit-rate 2k')).stderr).toContain('changed while it was being sent');
  expect(itemsOn(mucua)).toEqual([]);
});

test('an upload that was accepted but not kept, or kept damaged, is sent again', async () => {
  const { mucua, bbx } = await ana();
  const spoil = () => {
    const [a, b] = itemsOn(mucua);
    mucua.db.put('acervo', { ...a, content: [] });
    mucua.db.put('acervo', { ...b, content: [mucua.state.keepBytes('b.jpg', Buffer.from('bxb'))] });
  };
  mucua.faults.set(before(SEND, spoil, 2));
  expect(await bbx('upload d')).toMatchObject({ code: 0, stderr: expect.stringContaining('bbx history') });
  expectExactlyOnce(mucua, FILES);

  // It may have been somebody's file, and no damage.
  const [id] = (await bbx('history')).rows.find((row) => row[2] === 'midia detach');
  expect((await bbx(`undo ${id} --yes`)).code).toBe(0);
  expect(textsOn(mucua).sort()).toEqual([...Object.values(FILES), 'bxb'].sort());
});

test('when the token expires, an account logs in again; a bare token stops with the queue intact', async () => {
  const { mucua, bbx } = await ana();
  const expire = before(SEND, () => (mucua.behaviour.clockOffsetSeconds += 7200));
  const BBX_TOKEN = await clientFor(mucua.url).session.login('ana', 'semente');
  mucua.faults.set(expire);
  const stopped = await bbx('upload d --json', {
    env: { BBX_TOKEN, BBX_USERNAME: '', BBX_PASSWORD_FILE: '' },
  });
  expect(stopped.code).toBe(4);
  const [{ smid }] = itemsOn(mucua);

  mucua.faults.set(expire);
  const resumed = await bbx('upload d --json');
  expect([resumed.code, resumed.json.import, resumed.json.results[0].smid]).toEqual([
    0,
    stopped.json.import,
    smid,
  ]);
  expectExactlyOnce(mucua, FILES);
});

test('Ctrl+C in mid-file takes the empty midia back', async () => {
  const { mucua, bbx } = await ana({}, { 'a.txt': 'x'.repeat(100_000) });
  const interruption = new AbortController();
  mucua.faults.set(before(SEND, () => interruption.abort()));
  expect((await bbx('upload a.txt --limit-rate 2k', { signal: interruption.signal })).code).toBe(130);
  expect(itemsOn(mucua)).toEqual([]);
});

test('a second run exits 7 while the first goes on', async () => {
  const { mucua, bbx } = await ana();
  let second;
  mucua.faults.set({ match: SEND, do: async () => void (second = await bbx('upload d')) });
  expect([(await bbx('upload d')).code, second.code]).toEqual([0, 7]);
});

test('a torn last line is dropped, but other damage to a journal is an error', async () => {
  const { bbx } = await ana();
  await bbx('upload d');
  const [journal] = journalsOf(bbx);
  appendFileSync(journal, '{"is":"cre');
  expect((await bbx('upload d')).code).toBe(0);
  appendFileSync(journal, '\n');
  expect((await bbx('upload d --json')).error.kind).toBe('store_damaged');
});

test('a fault on this computer is told alone: closing the link is no outage', async () => {
  const { mucua, bbx } = await ana();
  await bbx('upload d/a.jpg');
  const [journal] = journalsOf(bbx);
  rmSync(journal);
  mkdirSync(journal);
  mucua.faults.set({ match: /^GET/, do: 'silence', times: Infinity });
  const { code, stderr } = await bbx.spawn(['upload', 'd']).ended;
  expect([code, stderr.trim().split('\n')]).toEqual([
    1,
    [expect.stringContaining('EISDIR'), expect.any(String)],
  ]);
});

test('a damaged journal concerns its own import alone, and is never passed over by an undo', async () => {
  const { mucua, bbx } = await ana();
  await bbx('upload d/a.jpg');
  const { import: id } = (await bbx('upload d/b.jpg --json')).json;
  appendFileSync(
    journalsOf(bbx).find((path) => path.includes(id)),
    'rubbish\n',
  );
  expect((await bbx('imports undo --yes --json')).error.kind).toBe('store_damaged');

  expect((await bbx('upload d')).code).toBe(0);
  expectExactlyOnce(mucua, FILES);
  expect((await bbx('imports list')).rows.map((row) => row[2])).toEqual(['done', 'damaged', 'done']);
  expect((await bbx('status')).code).toBe(0);
});

test('a finished journal is not replayed, yet its files are still known under opaque sums', async () => {
  const { mucua, bbx } = await ana({ hash: 'opaque' }, { 'a.jpg': 'aaa', 'renamed.jpg': 'aaa' });
  await bbx('upload a.jpg');
  await bbx('status');
  const [journal] = journalsOf(bbx);
  writeFileSync(journal, readFileSync(journal).fill('\n'));
  expect(resultsOf(await bbx('upload renamed.jpg --json'))).toEqual({ 'renamed.jpg': 'skipped' });
  expect(textsOn(mucua)).toEqual(['aaa']);
});

test.each([
  ['artigo new --file t.md', /blog\/artigo$/],
  ['midia edit REF --title Nova', /^PUT/],
  ['midia attach REF t.md', /upload\/REF/],
])('“%s” takes its turn between two writes of a running upload', async (line, match) => {
  const { mucua, bbx } = await ana({}, { ...FILES, 't.md': '# Texto' });
  const { smid } = mucua.addMidia('Antiga', { files: { 'x.jpg': 'x' } });
  const isIts = (request) =>
    new RegExp(match.source.replace('REF', smid)).test(request) && WRITE.test(request);
  const waiting = () =>
    readdirSync(join(bbx.home, 'state'), { recursive: true }).some((path) =>
      /write-next\/.*json$/.test(path),
    );
  let other, overlapped;
  async function startOther() {
    other = bbx(line.replace('REF', smid));
    await expect.poll(waiting).toBe(true);
    overlapped = mucua.lines().some(isIts);
  }
  mucua.faults.set({ match: CREATE, do: startOther });
  expect([(await bbx('upload d')).code, (await other).code, overlapped]).toEqual([0, 0, false]);
  expect(mucua.lines(WRITE).findIndex(isIts)).toBe(1);
  expect(textsOn(mucua)).toEqual(expect.arrayContaining(Object.values(FILES)));
});
