import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { itemsOn } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { lacks, WITH_PROGRAMS } from '../support/programs.js';
import { holdsSecret, photo, pixelsOf, publicFiles, SECRET } from '../support/secrets.js';

const note = (head, body) => `---\ntitle: Nota\n${head}---\n${body}\n`;

/** Each gives the files of one folder. Its photo `name` is to be `shown` as it is, `cleaned`, or `hidden`. */
const PLANTS = {
  ordinary: (name, n) => ['shown', { [name]: photo(n) }],
  subject: (name, n) => [
    'shown',
    { [`O segredo do tambor ${name}`]: photo(n, { tag: 'propriedade privada' }) },
  ],
  position: (name, n) => ['cleaned', { [name]: photo(n, { gps: true }) }],
  person: (name, n) => ['cleaned', { [name]: photo(n, { person: `Dona ${SECRET}` }) }],
  commentedNote: (name, n) => [
    'shown',
    { [name]: photo(n), [`${n}.md`]: note(`telefone: ${SECRET}\n`, `${n} ![](${name}) <!-- ${SECRET} -->`) },
  ],
  folder: (name, n) => ['hidden', { [`Fotos privadas/${name}`]: photo(n) }],
  name: (name, n) => ['hidden', { [`NAO PUBLICAR - ${name}`]: photo(n) }],
  tag: (name, n) => ['hidden', { [name]: photo(n, { tag: 'confidencial' }) }],
  copy: (name, n) => ['hidden', { [name]: photo(n), [`privado/outra-${name}`]: photo(n) }],
  sidecar: (name, n) => ['hidden', { [name]: photo(n), '.picasa.ini': `[${name}]\nhidden=yes\n` }],
  sheet: (name, n) => [
    'hidden',
    { [name]: photo(n), 's.csv': `arquivo,Segredo,fone\n${name},sim,${SECRET}\n` },
  ],
  damagedSheet: (name, n) => [
    'hidden',
    { [name]: photo(n), 's.csv': `file,title,public\nx.jpg,"${SECRET},yes\n${name},b,no\n` },
  ],
  privateNote: (name, n) => [
    'hidden',
    { [name]: photo(n), [`${n}.md`]: note('draft: true\n', `${SECRET} ![](${name})`) },
  ],
  onlyInComment: (name, n) => [
    'hidden',
    { [name]: photo(n), [`${n}.md`]: note('', `${n} <!-- ![](${name}) -->`) },
  ],
  track: (name, n) => [
    'shown',
    {
      [name]: photo(n),
      'trilha.gpx': `<gpx><wpt lat="-22.5" lon="-47.${n}"><name>${SECRET}</name></wpt></gpx>`,
    },
  ],
};

const story = fc.record({
  hash: fc.constantFrom('md5', 'sha256', 'opaque'),
  plants: fc.array(
    fc.record({
      kind: fc.constantFrom(...Object.keys(PLANTS)),
      route: fc.constantFrom('disk', 'folder', 'files', 'attach'),
      then: fc.constantFrom('nothing', 'nothing', 'hide', 'delete', 'hideAndRetouch'),
    }),
    { minLength: 5, maxLength: 8 },
  ),
});

const RUNS = Number(process.env.BBX_TEST_RUNS ?? 3);

async function tell({ hash, plants }) {
  const planted = plants.map((plant, n) => {
    const [fate, files] = PLANTS[plant.kind](`foto${n}.jpg`, n * 17);
    const folder = `${plant.route === 'disk' ? 'disco' : 'outros'}/${n}`;
    const inFolder = Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]);
    const photos = inFolder.filter(([path]) => path.endsWith('.jpg'));
    // Only an upload of the whole folder meets a file's copy.
    const route = plant.kind === 'copy' && plant.route !== 'disk' ? 'folder' : plant.route;
    return {
      ...plant,
      route,
      fate,
      folder,
      inFolder,
      paths: photos.map(([path]) => path),
      bytes: photos[0][1],
    };
  });
  const mucua = await startMucua({ hash });
  const album = mucua.addMidia('Álbum');
  const files = Object.fromEntries([
    ['disco/leia.txt', 'leia'],
    ...planted.flatMap(({ inFolder }) => inFolder),
  ]);
  const bbx = newUser({ mucua, as: 'ana', files, env: WITH_PROGRAMS });

  async function send(again = false) {
    await bbx('upload disco');
    for (const { route, folder, paths } of planted) {
      if (route === 'folder') await bbx(['upload', folder]);
      if (route === 'files') await bbx(['upload', ...paths]);
      if (route === 'attach' && !again) await bbx(['midia', 'attach', album.ref, ...paths]);
    }
  }
  function expectNoLeak(seen) {
    expect(seen.filter(holdsSecret).map(String)).toEqual([]);
    const fateOf = ({ bytes }) => {
      const found = seen.find((file) => pixelsOf(file) === pixelsOf(bytes));
      return found ? (found.equals(bytes) ? 'shown' : 'cleaned') : 'hidden';
    };
    expect(planted.map((each) => `${each.folder} ${fateOf(each)}`)).toEqual(
      planted.map(({ folder, fate }) => `${folder} ${fate}`),
    );
  }

  await send();
  expectNoLeak(publicFiles(mucua));

  for (const each of planted.filter(({ then, route }) => then !== 'nothing' && route !== 'attach')) {
    const holds = ({ content }) =>
      content.some((file) => pixelsOf(mucua.bytesOf(file)) === pixelsOf(each.bytes));
    for (const item of itemsOn(mucua).filter(holds)) {
      const table = item.type && item.type !== 'artigo' ? 'acervo' : 'blog';
      if (each.then === 'delete') mucua.db.remove(table, item.smid);
      else await bbx(`${table === 'blog' ? 'artigo' : 'midia'} edit ${item.smid} --private`);
    }
    each.fate = 'hidden';
    // As a photo program does, when somebody gives it stars.
    if (each.then === 'hideAndRetouch' && each.kind !== 'copy')
      appendFileSync(join(bbx.cwd, each.paths[0]), Buffer.alloc(1));
  }
  const before = publicFiles(mucua);
  await send(true);
  expect(publicFiles(mucua)).toEqual(before);
  expectNoLeak(before);

  await bbx('download --all --site -o pen');
  const stick = readdirSync(join(bbx.cwd, 'pen'), { withFileTypes: true }).filter((each) => each.isFile());
  expectNoLeak(stick.map(({ name }) => readFileSync(join(bbx.cwd, 'pen', name))));
  await mucua.close();
}

test.skipIf(lacks('the gate’s stories', 'exiftool'))(
  'by any route and with no flag, a visitor finds no secret, and every ordinary file',
  () => fc.assert(fc.asyncProperty(story, tell), { seed: 1888, numRuns: RUNS, endOnFailure: true }),
  RUNS * 60_000,
);
