import { parseDocument, DomUtils } from 'htmlparser2';
import { expect, test } from 'vitest';
import { holdsAll, searchForm, termsOf } from '../../src/domain/match.js';
import { parseYears } from '../../src/domain/search.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { openScreens, pasted } from '../support/screens.js';
import { startMeter } from '../support/servers.js';

const titles = ({ json }) => json.items.map(({ title }) => title);
const AS_VISITOR = { env: { BBX_USERNAME: undefined, BBX_PASSWORD_FILE: undefined } };

async function archive(behaviour = { quirks: ['exact-search'] }) {
  const mucua = await startMucua(behaviour);
  mucua.addMidia('O Baobá', { tags: ['Memória', 'avô'], date: '1987-05', author: 'Dona Conceição' });
  mucua.addMidia('Berimbau', {
    type: 'audio',
    tags: ['avó', 'Campinas, SP'],
    date: 'c. 1950',
    files: { 'fita_07.mp3': 'a' },
  });
  mucua.addMidia('Toré <1> & \x07', { location: 'Serra da Barriga', mocambo: 'Palmares', date: '198-' });
  mucua.addMidia('Benzimento', { is_public: false, created: '2025-06-30T23:00:00' });
  const artigo = mucua.addArtigo('Crônica', {
    files: { 'a.html': '<p>A mo&ccedil;a</p><p>do maracatu</p>' },
  });
  return { mucua, artigo, bbx: newUser({ mucua, as: 'ana' }) };
}

test.each([
  ["d'agua", 'Olho d’Água'],
  ['dagua', 'Mãe d´água'],
  ["a'uwe", 'Aꞌuwẽ uptabi'],
  ['kisedje kuru', 'Kɨsêdjê kʉrʉ'],
  ['final 1a festa', 'Ofício ﬁnal da 1ª festa'],
  ['coeur soren', 'Cœur du Søren'],
  ['guardachuva', 'guarda\u00adchuva'],
  ['guarda-chuva', 'Guarda chuva'],
  ['guarda chuva', 'guarda‑chuva'],
  ['长 🥁', '🥁 长城'],
])('%s finds %s', (typed, text) => {
  expect(holdsAll(searchForm(text), termsOf(typed))).toBe(true);
});

test.each([
  ['1904', '2019-04-03'],
  ['-', 'a-b'],
  ['drum', '🥁'],
])('%s does not find %s', (typed, text) => {
  expect(holdsAll(searchForm(text), termsOf(typed))).toBe(false);
});

test('reads years, and refuses what is none', () => {
  expect(['1987', '1980..1989', '..1950', '2000..'].map(parseYears)).toEqual([
    [1987, 1987],
    [1980, 1989],
    [0, 1950],
    [2000, 9999],
  ]);
  for (const bad of ['', '..', '87', '1990..1980', '19801989'])
    expect(() => parseYears(bad)).toThrow('bad_years');
});

test('from an empty home, a page and a pipe find the same items by any field', async () => {
  const { mucua, bbx } = await archive();
  const item = mucua.db.all('acervo').find(({ title }) => title === 'Berimbau');
  mucua.db.put('acervo', { ...item, content: [{ ...item.content[0], caption: 'Toque de angola' }] });
  const expected = {
    baoba: ['O Baobá'],
    'conceicao 1987': ['O Baobá'],
    fita_07: ['Berimbau'],
    angola: ['Berimbau'],
    '--tag memoria': ['O Baobá'],
    '--tag avó': ['Berimbau'],
    '--tag campinas,sp': ['Berimbau'],
    '--year 1980..1989 --sort date': ['O Baobá', 'Toré <1> & \x07'],
    'tore --place palmares': ['Toré <1> & \x07'],
    '--since 2025 --until 2025-06': ['Benzimento'],
    '--blog moça do': ['Crônica'],
  };
  for (const [line, found] of Object.entries(expected)) {
    const page = await bbx(`search --json ${line}`);
    expect({ line, titles: titles(page), json: page.json }).toMatchObject({
      titles: found,
      json: { is_complete: true },
    });
    expect((await bbx(`search ${line}`)).rows.map(([ref]) => ref)).toEqual(
      page.json.items.map(({ ref }) => ref),
    );
  }
  expect((await bbx('search baoba --quick --json')).json).toMatchObject({ items: [], is_complete: false });
});

test('a row says where it matched, and each version of a text is fetched once', async () => {
  const { mucua, artigo, bbx } = await archive();
  const shown = async (words) => (await bbx(`search ${words}`, { terminal: true })).stdout;
  expect(await shown('conceicao')).toMatch(/O Baobá +author: Dona Conceição/);
  expect(await shown('maracatu')).toMatch(/In the blog[^]*Crônica +text: …moça do maracatu/);
  expect((await bbx('search maracatu')).stderr).toContain('--blog');
  expect(mucua.lines(/blog\/content/)).toHaveLength(1);

  const content = [mucua.state.keepBytes('a.md', Buffer.from('Agora é o **frevo**'))];
  mucua.db.put('blog', { ...mucua.db.get('blog', artigo.smid), content });
  expect(await shown('frevo')).toContain('Crônica');
  expect(await shown('maracatu')).not.toContain('Crônica');
});

test('a near miss is offered, never returned, and never from a private word', async () => {
  const { bbx } = await archive();
  expect((await bbx('search berinbau --json')).json).toMatchObject({ items: [], suggestions: ['berimbau'] });
  expect(await bbx('search conseicao')).toMatchObject({
    code: 0,
    raw: '',
    stderr: expect.stringContaining('Did you mean conceição?'),
  });
  for (const line of ['benzimento', 'benzimeto', 'benzimento --offline', 'benzimeto --offline'])
    expect((await bbx(`search --json ${line}`, AS_VISITOR)).json).toMatchObject({
      items: [],
      suggestions: [],
    });
});

test('a pipe gets every match, and a page of a fresh catalogue costs little', async () => {
  const mucua = await startMucua();
  mucua.db.together(() => {
    for (let index = 0; index < 1500; index++)
      mucua.addMidia(`Foto ${index}`, { tags: index % 20 ? [] : ['Roda'] });
  });
  const meter = await startMeter(mucua);
  const bbx = newUser({ mucua: meter });
  expect((await bbx('search --tag roda')).rows).toHaveLength(75);
  const listing = meter.bytes;
  expect((await bbx('search --missing tags --json')).json.item_count).toBe(1425);
  expect((meter.bytes - listing) / listing).toBeLessThan(0.05);
  mucua.addMidia('Nova', { author: 'Zé' });
  expect(titles(await bbx('search --author ze --json'))).toEqual(['Nova']);
});

test('a slow link gets the mucua’s answer, and the cost of the rest', async () => {
  const { mucua, bbx } = await archive();
  mucua.faults.set({
    match: /find/,
    times: 2,
    do: () => new Promise((resolve) => setTimeout(resolve, 2000)),
  });
  const { json, stderr } = await bbx('search Berimbau --json');
  expect(json).toMatchObject({ items: [{ title: 'Berimbau' }], is_complete: false });
  expect(stderr).toMatch(/not searched.*4 records.*bbx catalog update/);
  expect(mucua.lines(/find/)).toHaveLength(2);
});

test('stats count what the filters leave', async () => {
  const { bbx } = await archive();
  expect((await bbx('stats --json --type imagem --by year --by added')).json).toEqual({
    total: 3,
    by: {
      year: [
        { value: '1987', count: 1 },
        { value: null, count: 2 },
      ],
      added: [
        { value: '2025', count: 1 },
        { value: '2024', count: 2 },
      ],
    },
  });
  expect((await bbx('stats --by visibility', AS_VISITOR)).rows).toEqual([['visibility', 'public', '3']]);
  expect((await bbx('stats', { terminal: true })).stdout).toMatch(/4 items[^]*image +3 █+[^]*avó[^]*avô/);
});

test('--dublin-core gives one well-formed record for each public item', async () => {
  const { bbx } = await archive();
  const texts = async (flags, name) =>
    DomUtils.getElementsByTagName(
      name,
      parseDocument((await bbx(`search --dublin-core ${flags}`)).raw, { xmlMode: true }),
    ).map(DomUtils.textContent);
  expect(await texts('', 'dc:title')).toEqual(['Toré <1> & ', 'Berimbau', 'O Baobá']);
  expect(await texts('fita', 'dc:format')).toEqual(['audio/mpeg']);
  expect(await texts('--visibility private', 'dc:title')).toEqual(['Benzimento']);
});

test('the screens find the same, offer a near miss, and browse with counts that follow the filters', async () => {
  const { mucua } = await archive();
  const screen = await openScreens(mucua);
  await screen.sees(/1–3 of 3/);
  await screen.type(pasted('conceicao\n'));
  await screen.sees(/▸ O Baobá.*author: Dona Conceição/);
  await screen.type('/\x15berinbau\r');
  await screen.sees('Did you mean berimbau?');
  await screen.press('enter');
  await screen.sees(/▸ Berimbau/);

  await screen.press('escape', '3', 't');
  await screen.sees(/avó +1/);
  expect(screen.text()).not.toContain('avô');
  await screen.press('escape', '3', 'b');
  await screen.choose('Year');
  await screen.choose('1987');
  await screen.sees(/Year: 1987[^]*▸ O Baobá[^]*1 item/);

  await screen.press('escape');
  await screen.type('/maracatu\r');
  await screen.sees('In the blog: 1 article');
  await screen.press('enter');
  await screen.sees(/▸ Crônica/);
});

test('the stats screen leads to the items of a row', async () => {
  const screen = await openScreens((await archive()).mucua, { route: 'stats' });
  await screen.sees(/3 items[^]*image +2 +■/);
  await screen.press('tab', 'enter');
  await screen.sees(/Year: 1987[^]*▸ O Baobá/);
});
