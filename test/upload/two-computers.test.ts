import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CREATE, expectExactlyOnce, itemsOn, SEND, textsOn, WRITE } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

async function twoComputers(first, second, behaviour = {}) {
  const mucua = await startMucua(behaviour);
  const [a, b] = [first, second].map((files) => newUser({ mucua, as: 'ana', files }));
  return { mucua, a, b };
}

function gate() {
  let open;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open });
}

/** A's create gets a 502 while B's new midia awaits its file, which `release` lets through. */
async function crossed(hash, flagsOfB = '', faultsOfA = []) {
  const { mucua, a, b } = await twoComputers(
    { 'IMG_0001.jpg': 'of A' },
    { 'IMG_0001.jpg': 'of B' },
    { hash },
  );
  const [arrived, held] = [gate(), gate()];
  let ofB;
  async function startB() {
    ofB = b(`upload IMG_0001.jpg ${flagsOfB}`);
    await arrived;
    return new Response('', { status: 502 });
  }
  mucua.faults.set(
    { match: CREATE, do: startB },
    { match: SEND, do: () => (arrived.open(), held) },
    ...faultsOfA,
  );
  const ofA = await a('upload IMG_0001.jpg --wait 0.05');
  return { mucua, a, b, ofA, release: () => (held.open(), ofB) };
}

test('a midia with other fields is not adopted', async () => {
  const { mucua, release } = await crossed('md5', '--tags festa');
  await release();
  expect(itemsOn(mucua).map(({ content }) => content.length)).toEqual([1, 1]);
});

test('an adopted midia is not deleted when its file is refused', async () => {
  const { mucua, ofA, release } = await crossed('md5', '', [{ match: SEND, do: 413 }]);
  expect([ofA.code, ofA.stderr]).toEqual([
    3,
    expect.stringContaining('another computer may have created it'),
  ]);
  expect([(await release()).code, textsOn(mucua)]).toEqual([0, ['of B']]);
});

test.each(
  ['md5', 'opaque'].flatMap((hash) => [
    [hash, 'a', 'of B'],
    [hash, 'b', 'of A'],
  ]),
)('with %s sums, the undo of %s takes only its own photo from a shared midia', async (hash, who, left) => {
  const story = await crossed(hash);
  await story.release();
  expect(textsOn(story.mucua)).toEqual(['of A', 'of B']);
  await story[who]('imports undo --yes');
  expect(textsOn(story.mucua)).toEqual([left]);
});

test('an undo leaves an adopted midia to the computer that is still sending', async () => {
  const { mucua, a, release } = await crossed('opaque');
  expect((await a('imports undo --yes --force')).rows[0][1]).toBe('emptied');
  expect([(await release()).code, textsOn(mucua)]).toEqual([0, ['of B']]);
});

test.each([
  ['md5', 1],
  ['opaque', 1],
  ['md5', 22],
])('the same files sent at once are named (%s, %i)', async (hash, count) => {
  const files = Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`d/${index}.jpg`, `photo ${index}`]),
  );
  const { mucua, a, b } = await twoComputers(files, { 'd/0.jpg': 'photo 0' }, { hash });
  let other;
  mucua.faults.set({ match: CREATE, do: async () => void (other = (await b('upload d')).rows[0][2]) });
  const { code, stderr, rows } = await a('upload d');
  expect([code, stderr.match(/.* twice.*/g)]).toEqual([
    0,
    [expect.stringContaining(`d/0.jpg is on the mucua twice: in ${rows[0][2]}, and in ${other}`)],
  ]);
});

test.each([
  ['a field', (item) => ({ ...item, rights: 'CC BY' })],
  ['a caption', (item) => ({ ...item, content: [{ ...item.content[0], caption: 'Dona Maria' }] })],
])('undo keeps and names an item to which someone added %s, unless forced', async (_, catalogue) => {
  const { mucua, a } = await twoComputers({ 'd/a.jpg': 'a', 'd/b.jpg': 'b' }, {});
  await a('upload d');
  const { smid } = mucua.db.put('acervo', catalogue(itemsOn(mucua)[0]));
  const { code, stderr, rows } = await a('imports undo --yes');
  expect([code, rows.map((row) => row[1]), textsOn(mucua)]).toEqual([0, ['kept', 'deleted'], ['a']]);
  expect(stderr).toContain(`“a” (${smid}) was kept`);
  await a('imports undo --yes --force');
  expect(itemsOn(mucua)).toEqual([]);
});

test.each([0, 1])(
  'killed after create %i, with the journal’s last line cut, the rerun fills that midia',
  async (skip) => {
    const files = { 'd/a.jpg': 'a', 'd/b.jpg': 'b' };
    const { mucua, a } = await twoComputers(files, {});
    const killed = a.spawn(['upload', 'd']);
    const until = { then: (act) => (killed.child.kill('SIGKILL'), act()) };
    mucua.faults.set({ match: CREATE, skip, do: 'delay', until });
    await killed.ended;
    await expect.poll(() => itemsOn(mucua).length).toBe(skip + 1);
    const name = readdirSync(a.home, { recursive: true }).find((path) => /imports\/.*jsonl$/.test(path));
    writeFileSync(join(a.home, name), readFileSync(join(a.home, name)).subarray(0, -20));
    expect((await a('upload d')).code).toBe(0);
    expectExactlyOnce(mucua, files);
  },
);

test('a journal of version 1 that ends in a create is resumed, and its midia filled', async () => {
  const files = { 'a.jpg': 'a' };
  const { mucua, a } = await twoComputers(files, {});
  const killed = a.spawn(['upload', 'a.jpg', '--tags', 'festa']);
  mucua.faults.set({
    match: CREATE,
    do: 'delay',
    until: { then: (act) => (killed.child.kill('SIGKILL'), act()) },
  });
  await killed.ended;
  const name = readdirSync(a.home, { recursive: true }).find((path) => /imports\/.*jsonl$/.test(path));
  const [header, run, create] = readFileSync(join(a.home, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const old = { ...create, hasAllFields: undefined, fields: { title: 'a', type: 'imagem' } };
  writeFileSync(
    join(a.home, name),
    [{ ...header, version: 1 }, run, old].map((line) => `${JSON.stringify(line)}\n`).join(''),
  );
  expect([(await a('upload a.jpg --tags festa')).code, mucua.lines(CREATE).length]).toEqual([0, 1]);
  expectExactlyOnce(mucua, files);
});

const RUNS = Number(process.env.BBX_TEST_RUNS ?? 5);

test(
  'whatever two computers meet at once, neither removes what the other sent',
  async () => {
    const fault = fc.record({
      match: fc.constantFrom(CREATE, SEND, WRITE),
      do: fc.constantFrom('lose-reply', 'delay', 'late', 502, 413),
      seconds: fc.constantFrom(0.02, 0.1),
      skip: fc.nat(3),
    });
    const story = fc.record({
      hash: fc.constantFrom('md5', 'opaque'),
      group: fc.constantFrom('file', 'folder'),
      faults: fc.array(fault, { minLength: 1, maxLength: 4 }),
      undoer: fc.constantFrom('A', 'B'),
    });
    const filesOf = (who) => Object.fromEntries([1, 2, 3].map((n) => [`d/IMG_${n}.jpg`, `${who}${n}`]));
    const property = fc.asyncProperty(story, async ({ hash, group, faults, undoer }) => {
      const { mucua, a, b } = await twoComputers(filesOf('A'), filesOf('B'), { hash });
      const command = `upload d --group ${group} --wait 0.3`;
      const textsOf = (who) => textsOn(mucua).filter((text) => text.startsWith(who));
      mucua.faults.set(...faults);
      const runs = await Promise.all([a(command), b(command)]);
      for (const [index, who] of ['A', 'B'].entries()) {
        const sent = runs[index].rows.flatMap(([path, result]) =>
          result === 'uploaded' ? filesOf(who)[path] : [],
        );
        expect(textsOf(who)).toEqual(sent);
      }

      // One finishes, while the other takes back all that it sent.
      mucua.faults.set();
      const [leaving, staying, other] = undoer === 'A' ? [a, b, 'B'] : [b, a, 'A'];
      const before = textsOf(other);
      await leaving('imports undo --yes --force');
      expect(textsOn(mucua)).toEqual(before);
      expect((await staying(command)).code).toBe(0);
      expect(textsOn(mucua)).toEqual(Object.values(filesOf(other)));
      await mucua.close();
    });
    await fc.assert(property, { seed: 1807, numRuns: RUNS, endOnFailure: true });
  },
  RUNS * 40_000,
);
