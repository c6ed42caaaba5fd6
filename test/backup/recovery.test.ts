import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { practiceKey, pullRecords } from '../../src/demo/peers.js';
import { startPracticeMucua } from '../../src/demo/server.js';
import { WRITE } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { scratchFolder } from '../support/mucua.js';

/** What happens to an item after the last sync: `here` before the backup, `there` on the neighbour. */
const FATES = {
  untouched: {},
  edited: { here: { description: 'Nossa' } },
  rewritten: { isArtigo: true, here: { description: 'Nossa', text: 'Novo' } },
  hidden: { here: { is_public: false } },
  'edited there': { there: { description: 'Deles' } },
  'hidden, then edited there': { here: { is_public: false }, there: { description: 'Deles' } },
  'hidden there, then edited': { first: { is_public: false }, here: { description: 'Nossa' } },
  'deleted there': { isDeleted: true },
  'never synced': { isLate: true },
  'never synced, and private': { isLate: true, here: { is_public: false } },
  'only there': { isTheirs: true },
};

async function install(member) {
  const behaviour = { quirks: QUIRKS };
  const server = await startPracticeMucua({ folder: scratchFolder(), empty: true, member, behaviour });
  onTestFinished(() => server.close());
  const { mucua } = server;
  const { db } = mucua;
  const home = { galaxia_smid: db.all('galaxias')[0].smid, mucua_smid: db.all('mucuas')[0].smid };
  const uri = server.url.replace('http://', 'ssh://bbx@');
  return {
    ...server,
    db,
    home,
    uri,
    accept: (other) => db.put('keys', { smid: 'key', key: practiceKey(other.mucua) }),
    leadTo: (other) =>
      db.all('rotas')[0] ?? db.put('rotas', { smid: 'r', name: 'vizinha', uri: other.uri, ...home }),
    items: () => [...db.all('acervo'), ...db.all('blog')],
  };
}

/** quintal is backed up, loses its disk, and is installed again. porto does not know its new key. */
async function lostDisk(fates, { backsUpTwice = false } = {}) {
  const [old, porto] = [await install('quintal'), await install('porto')];
  for (const [one, other] of [
    [old, porto],
    [porto, old],
  ]) {
    one.accept(other);
    one.leadTo(other);
  }
  let minute = 0;
  const stamp = () => old.mucua.stamp(Date.UTC(2024, 0, 1, 0, minute++));
  const stories = [...fates, 'untouched'].map((name, index) => ({
    ...FATES[name],
    title: `${index} ${name}`,
  }));
  const tableOf = ({ isArtigo }) => (isArtigo ? 'blog' : 'acervo');
  const fileOf = ({ mucua }, story, text = 'Velho') =>
    mucua.keepBytes(story.isArtigo ? 'texto.md' : 'foto.jpg', Buffer.from(`${text} ${story.title}`));
  const add = (on, story) => {
    const times = { created: stamp(), last_update: stamp() };
    const fields = {
      title: story.title,
      description: '',
      tags: [],
      type: 'imagem',
      content: [fileOf(on, story)],
    };
    story.smid = on.db.put(tableOf(story), {
      ...on.mucua.newRecord(story.title),
      ...on.home,
      ...times,
      ...fields,
    }).smid;
  };
  const edit = (on, story, { text, ...fields }) => {
    const before = on.db.get(tableOf(story), story.smid);
    const content = text ? [fileOf(on, story, text)] : before.content;
    on.db.put(tableOf(story), { ...before, ...fields, content, last_update: stamp() });
  };

  for (const story of stories) if (!story.isLate && !story.isTheirs) add(old, story);
  await pullRecords(porto.mucua, old.home.galaxia_smid);
  const bag = join(scratchFolder(), 'bag');
  const backUp = async () =>
    expect((await newUser({ mucua: old, as: 'ana' })(['backup', 'create', bag])).code).toBe(0);
  if (backsUpTwice) await backUp();
  for (const story of stories) {
    if (story.isLate || story.isTheirs) add(story.isLate ? old : porto, story);
    for (const [on, fields] of [
      [porto, story.first],
      [old, story.here],
      [porto, story.there],
    ])
      if (fields) edit(on, story, fields);
    if (story.isDeleted) porto.db.remove(tableOf(story), story.smid);
  }
  await backUp();
  await old.close();
  porto.db.remove('keys', 'key');

  const quintal = await install('quintal');
  const expected = stories.map(({ title, smid, first, here, there, isLate, isDeleted }) => {
    const { description = '', text = 'Velho', is_public = !isDeleted } = { ...first, ...here, ...there };
    return {
      title,
      description,
      is_public,
      text: `${text} ${title}`,
      ...(!isLate && !isDeleted && { smid }),
    };
  });
  const archive = () =>
    quintal
      .items()
      .sort((one, other) => parseInt(one.title) - parseInt(other.title))
      .map((item) => ({ ...item, text: item.content.map((file) => textOf(quintal, file)).join() }));
  const user = () => {
    const bbx = newUser({ mucua: quintal, as: 'ana' });
    return (command, options) =>
      bbx(
        command.split(' ').map((word) => (word === 'BAG' ? bag : word)),
        options,
      );
  };
  return { quintal, porto, user, expected, archive };
}

const textOf = ({ mucua }, file) =>
  mucua.blobOf(file) ? readFileSync(mucua.blobOf(file).path, 'utf8') : 'lost';

test('restore, repeated, takes every step of a recovery, and waits for the neighbours', async () => {
  const { quintal, porto, user, expected, archive } = await lostDisk(Object.keys(FATES));
  const bbx = user();
  expect((await bbx('backup create BAG --json')).error.kind).toBe('backup_looks_wiped');
  expect((await bbx('backup restore BAG --json')).error.kind).toBe('backup_needs_rotas');
  expect(await bbx('backup restore BAG --yes')).toMatchObject({
    code: 6,
    stdout: `${practiceKey(quintal.mucua)}\n`,
  });
  expect({ items: archive(), rotas: quintal.db.all('rotas'), keys: quintal.db.all('keys') }).toMatchObject({
    items: [],
    rotas: [{ uri: porto.uri }],
    keys: [{ key: practiceKey(porto.mucua) }],
  });

  porto.accept(quintal);
  await bbx('sync');
  expect((await bbx('backup create BAG --json')).error.kind).toBe('backup_new_disk');
  expect((await bbx('backup restore BAG --yes')).code).toBe(0);
  expect(archive()).toMatchObject(expected);
  expect((await bbx('backup create BAG')).code).toBe(0);
  expect((await bbx('backup restore BAG')).code).toBe(0);
});

test('what --force made before the neighbours came back is removed once they have', async () => {
  const { quintal, porto, user, expected, archive } = await lostDisk([
    'hidden there, then edited',
    'never synced',
  ]);
  const bbx = user();
  expect((await bbx('backup restore BAG --yes --force')).code).toBe(0);
  porto.accept(quintal);
  quintal.leadTo(porto);
  await bbx('sync');
  expect(archive()).toHaveLength(5);
  expect((await bbx('backup restore BAG --yes')).code).toBe(0);
  expect(archive()).toMatchObject(expected);
});

test('an old record that only looks newer gets the edit that the backup has', async () => {
  const { quintal, porto, user, expected, archive } = await lostDisk(['edited'], { backsUpTwice: true });
  porto.db.put('acervo', { ...porto.db.get('acervo', expected[0].smid), last_update: porto.mucua.stamp() });
  porto.accept(quintal);
  quintal.leadTo(porto);
  const bbx = user();
  await bbx('sync');
  expect((await bbx('backup create BAG --json')).error.kind).toBe('backup_new_disk');
  expect((await bbx('backup restore BAG --yes')).code).toBe(0);
  expect(archive()).toMatchObject(expected);
});

test('two computers that restore at once leave each item once', async () => {
  const { user, expected, archive } = await lostDisk(['never synced', 'never synced, and private']);
  const runs = await Promise.all([user(), user()].map((bbx) => bbx('backup restore BAG --yes --force')));
  expect(runs).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(archive()).toMatchObject(expected.map(({ smid, ...item }) => item));
});

const RUNS = Number(process.env.BBX_TEST_RUNS ?? 3);
const STEPS = [
  'accept',
  'link',
  'sync timer',
  'backup timer',
  'ask for all',
  'restore',
  'restore elsewhere',
  'cut',
];

test(
  'the steps of a recovery in any order, with the timers firing, end with each item once, at its newest',
  async () => {
    const story = fc.record({
      fates: fc.shuffledSubarray(Object.keys(FATES), { minLength: 2, maxLength: 4 }),
      steps: fc.shuffledSubarray([...STEPS, 'sync timer', 'backup timer', 'cut'], { minLength: 6 }),
      cutsAt: fc.array(fc.nat(12), { minLength: 2, maxLength: 2 }),
    });
    const property = fc.asyncProperty(story, async ({ fates, steps, cutsAt }) => {
      const { quintal, porto, user, expected, archive } = await lostDisk(fates);
      const [bbx, laptop] = [user(), user()];
      const restore = 'backup restore BAG --yes --wait 0.02';
      const cuts = [...cutsAt];
      const take = {
        accept: () => porto.accept(quintal),
        link: () => quintal.leadTo(porto),
        'sync timer': () => bbx('sync --all --pedidos --wait 0'),
        'backup timer': () => bbx('backup create BAG'),
        'ask for all': () => bbx('pedidos add --all --yes'),
        restore: () => bbx(restore),
        'restore elsewhere': () => laptop(restore),
        async cut() {
          const power = new AbortController();
          const pullPlug = () => (power.abort(), new Response(null, { status: 503 }));
          quintal.faults.set({ match: WRITE, skip: cuts.pop(), times: Infinity, do: pullPlug });
          await bbx(restore, { signal: power.signal });
          quintal.faults.set();
        },
      };
      for (const step of [...steps, 'accept']) await take[step]();
      expect(await take.restore()).toMatchObject({ code: 0 });
      if (steps.includes('restore elsewhere')) expect(await laptop(restore)).toMatchObject({ code: 0 });
      expect(await take['backup timer']()).toMatchObject({ code: 0 });
      expect(archive()).toMatchObject(expected);
      await Promise.all([quintal.close(), porto.close()]);
    });
    await fc.assert(property, { seed: 2210, numRuns: RUNS, endOnFailure: true });
  },
  RUNS * 60_000,
);
