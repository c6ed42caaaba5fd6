import { readdirSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { picture } from '../../src/demo/seed/media.js';
import { newUser } from '../support/bbx.js';
import { scratchFolder, startMucua } from '../support/mucua.js';
import { openScreens, pasted } from '../support/screens.js';

/** An editor that appends `line` to the file. */
const editorAdding = (line) => ({ EDITOR: `echo '${line}' >>`, PATH: process.env.PATH });

async function midiaOnScreen(fields = {}, { page = '', ...options } = {}) {
  const mucua = await startMucua();
  const item = mucua.addMidia('Roda de jongo', {
    author: 'Coletivo',
    rights: 'CC BY',
    files: { 'roda.jpg': picture(1), 'nota.txt': 'nota' },
    ...fields,
  });
  const screen = await openScreens(mucua, { route: `midia/${item.ref}${page}`, ...options });
  await screen.sees(/Roda de jongo|Log in/);
  return { mucua, item, screen, stored: () => mucua.db.get('acervo', item.smid) };
}

describe('a midia', () => {
  it('gives its web address on one line, to be copied over SSH', async () => {
    const { mucua, item, screen } = await midiaOnScreen({}, { env: { SSH_CONNECTION: 'x' } });
    await screen.press('o');
    await screen.sees(`${mucua.url}/en-US/midia/${item.ref}`);
  });

  it('opens from the list without asking for it again, and goes back without a request', async () => {
    const mucua = await startMucua();
    mucua.addMidia('Roda', {
      description: 'No terreiro',
      metadata: { camera: 'D70' },
      tags: ['jongo'],
      files: { 'roda.jpg': 'x' },
    });
    const screen = await openScreens(mucua);
    await screen.sees(/▸ Roda/);
    await screen.press('enter');
    await screen.sees(/No terreiro[^]*roda\.jpg[^]*jongo[^]*camera: D70[^]*Viveiro[^]*Quintal de Treino/);
    await screen.press('escape');
    expect(screen.selected()).toContain('Roda');
    expect(mucua.lines().sort()).toEqual([
      'GET /api/v2/acervo/find',
      'GET /api/v2/galaxia',
      'GET /api/v2/mucua',
    ]);
  });

  it('is drawn only when asked for', async () => {
    const { mucua, screen } = await midiaOnScreen();
    expect(mucua.lines(/thumbnail/)).toEqual([]);
    await screen.press('p');
    await screen.sees(/▀{8}[^]*Coletivo · CC BY/);
  });

  it('shows where its copies are and its web page, and asks for a local copy', async () => {
    const { mucua, item, screen } = await midiaOnScreen(
      { is_local: false },
      { as: 'ana', env: { SSH_TTY: '/dev/pts/0' } },
    );
    await screen.press('w');
    await screen.sees(/roda\.jpg +Porto Imaginário/);
    await screen.press('escape', 'o');
    await screen.sees(`/en-US/midia/${item.ref}`);
    await screen.press('c');
    await screen.sees(/Asked for: Roda de jongo/);
    expect(mucua.db.all('pedidos')).toHaveLength(2);
  });

  it('asks for a login before an edit, then changes only what was typed', async () => {
    const { screen, stored } = await midiaOnScreen({ date: 'século XIX' }, { page: '/edit' });
    await screen.sees(/to continue: Edit midia/);
    await screen.type('ana\rsemente\r');
    await screen.sees(/Title \*/);
    await screen.fill({ Description: 'Um\n\nDois\n\nTrês' });
    expect(stored().description).toBeUndefined();
    await screen.press('ctrl+s');
    await screen.sees(/Saved/);
    expect(stored()).toMatchObject({
      title: 'Roda de jongo',
      description: 'Um\n\nDois\n\nTrês',
      author: 'Coletivo',
      date: 'século XIX',
    });
  });

  it('names bad fields beside them', async () => {
    const { screen, mucua } = await midiaOnScreen({}, { page: '/edit', as: 'ana' });
    await screen.fill({ Title: '', Date: '31/02/2020' });
    await screen.press('ctrl+s');
    expect(screen.text()).toMatch(/▸ Title.*Required field/);
    expect(screen.text()).toMatch(/Date +31\/02\/2020.*Date: field is invalid/);
    expect(mucua.lines(/^PUT/)).toEqual([]);
  });

  it('keeps what was typed through a failed submit, an expired login and a dropped link', async () => {
    const mucua = await startMucua();
    const item = mucua.addMidia('Roda');
    const user = newUser({ mucua });
    const options = { user, route: `midia/${item.ref}/edit`, as: 'ana' };
    const first = await openScreens(mucua, options);
    await first.sees(/Title \*/);
    await first.type(' de sábado');
    mucua.faults.set({ match: /^PUT/, do: 500 });
    await first.press('ctrl+s');
    await first.sees(/Roda de sábado[^]*The mucua failed/);

    mucua.behaviour.clockOffsetSeconds = 7200;
    await first.press('ctrl+s');
    await first.sees(/to continue: Edit midia/);
    await first.type('ana\rsemente\r');
    await first.sees(/Roda de sábado/);
    await first.close();

    const second = await openScreens(mucua, { ...options, route: undefined });
    await second.sees(/Roda de sábado[^]*you typed has been restored/);
    await second.press('ctrl+s');
    await second.sees(/Saved/);
    await second.close();
    expect(mucua.db.get('acervo', item.smid).title).toBe('Roda de sábado');
    expect(readdirSync(join(second.app.connection.folders.state, 'drafts'))).toEqual([]);
  });

  it('gains, captions, reorders and loses files', async () => {
    const mucua = await startMucua();
    const item = mucua.addMidia('Roda', { files: { 'roda.jpg': 'a' } });
    const user = newUser({ mucua, files: { 'fotos/capa.jpg': 'b' } });
    const screen = await openScreens(mucua, { user, route: `midia/${item.ref}/files`, as: 'ana' });
    const content = () => mucua.db.get('acervo', item.smid).content;
    await screen.sees(/roda\.jpg +cover/);
    await screen.press('a');
    await screen.choose('fotos/');
    await screen.choose('capa.jpg');
    await screen.sees(/roda\.jpg.*\n.*capa\.jpg/);

    await screen.type('jcÀ noite\r');
    await screen.sees(/capa\.jpg +À noite/);
    await screen.press('s');
    await screen.sees(/capa\.jpg +À noite +cover/);
    await screen.press('x');
    await screen.sees(/Delete content\?/);
    await screen.choose('Delete');
    await screen.sees(/was deleted/);
    expect(content()).toMatchObject([{ path: 'capa.jpg', caption: 'À noite' }]);

    await screen.type('uftp://nada\r');
    await screen.sees(/File url not accepted/);
  });

  it('is deleted only after "Delete content?"', async () => {
    const { screen, stored } = await midiaOnScreen({}, { as: 'ana' });
    await screen.press('x', 'enter');
    expect(stored()).toBeDefined();
    await screen.press('x');
    await screen.choose('Delete');
    await screen.sees(/still empty[^]*was deleted/);
    expect(stored()).toBeUndefined();
  });
});

it('the gallery steps through images, videos and audios, and leaves out the files', async () => {
  const screen = await openScreens(await startMucua({ seeded: true }), { route: 'archive/jongo' });
  await screen.sees(/1–6 of 6/);
  await screen.press('g');
  await screen.sees(/Jongo até o sol nascer +1\/6[^]*Press “p”/);
  await screen.press('right', 'p');
  await screen.sees(/Tambores ao pé da fogueira +2\/6[^]*▀/);
  await screen.press('right');
  await screen.sees(/3\/6[^]*no local copy/);
  await screen.press('enter');
  await screen.sees(/Uploaded by/);
});

it('items marked across pages are downloaded together, and over SSH the machine is named', async () => {
  const mucua = await startMucua();
  for (const name of ['um', 'dois', 'três'])
    mucua.addMidia(name, { author: 'Coletivo', files: { [`${name}.jpg`]: name } });
  const folder = scratchFolder();
  const screen = await openScreens(mucua, {
    route: 'archive?pag_tamanho=2',
    env: { SSH_TTY: '/dev/pts/0' },
    columns: 100,
  });
  await screen.sees(/1–2 of 3/);
  await screen.press('space', 'right');
  await screen.sees(/▸ um/);
  await screen.press('space', 'd');
  await screen.sees(/Download 2 items/);
  await screen.type(`\x15${pasted(folder)}\r`);
  await screen.sees(`2 files saved in ${hostname()}:`);
  const saved = readdirSync(folder).filter((name) => name.endsWith('.jpg'));
  expect(saved.map((name) => readFileSync(join(folder, name), 'utf8')).sort()).toEqual(['três', 'um']);
  expect(readFileSync(join(folder, 'index.csv'), 'utf8')).toContain('Coletivo');
});

describe('an artigo', () => {
  it.each([
    ['texto.md', `## Passos\n\n${'- **ralar**\n'.repeat(20)}\nFim.`],
    ['texto.html', `<h2>Passos</h2><ul>${'<li><b>ralar</b></li>'.repeat(20)}</ul><p>Fim.</p>`],
  ])('is read a page at a time from %s', async (name, text) => {
    const mucua = await startMucua();
    const { ref } = mucua.addArtigo('Farinha', { files: { [name]: text } });
    const screen = await openScreens(mucua, { route: `blog/${ref}` });
    await screen.sees(/Farinha +1\/2[^]*Passos[^]*• ralar/);
    await screen.press('space');
    expect(screen.text()).toMatch(/2\/2[^]*Fim\./);
    await screen.press('f');
    await screen.sees(name);
  });

  it('is written in the editor and saved as a draft, which visitors do not see', async () => {
    const mucua = await startMucua();
    const screen = await openScreens(mucua, {
      route: 'createartigo',
      as: 'ana',
      env: editorAdding('Era uma vez.'),
    });
    await screen.type('O baobá\x13');
    expect(screen.selected()).toMatch(/Text.*Required field/);
    await screen.press('enter');
    await screen.sees(/3 words · Era uma vez[^]*\[ Save as a draft \]/);
    await screen.press('ctrl+s');
    await screen.sees(/Era uma vez\.[^]*saved on the blog as a draft/);
    const [artigo] = mucua.db.all('blog');
    expect(artigo).toMatchObject({ title: 'O baobá', is_public: false, status: 'draft' });
    expect(mucua.bytesOf(artigo.content[0]).toString()).toBe('Era uma vez.\n');
  });

  it('keeps in the draft what was saved before the editor was cut off', async () => {
    const mucua = await startMucua();
    const env = { EDITOR: `sh -c 'echo Era uma vez > "$0"; exit 129'`, PATH: process.env.PATH };
    const first = await openScreens(mucua, { route: 'createartigo', as: 'ana', env });
    await first.press('down', 'down', 'enter');
    await first.close();
    const second = await openScreens(mucua, { as: 'ana', user: first.user });
    await second.sees(/3 words · Era uma vez/);
  });

  it('is hidden before it gets a text for members', async () => {
    const mucua = await startMucua();
    const { ref } = mucua.addArtigo('Reza', { files: { 'texto.md': 'Rezar.\n\n' } });
    const env = editorAdding('Segredo.');
    const screen = await openScreens(mucua, { route: `blog/${ref}/edit`, as: 'ana', env });
    await screen.sees(/Abstract/);
    await screen.moveTo('Text');
    await screen.press('enter');
    await screen.sees(/2 words/);
    await screen.moveTo('Visibility');
    await screen.press('right', 'ctrl+s');
    const writes = () => mucua.lines(/^(PUT|POST) .*blog/).map((line) => line.split(' ')[0]);
    await expect.poll(writes).toEqual(['PUT', 'POST']);
    expect(mucua.db.all('blog')[0].is_public).toBe(false);
  });

  it('is edited in the editor, and shown as it now stands', async () => {
    const mucua = await startMucua();
    const { ref } = mucua.addArtigo('Farinha', { tags: ['roça'], files: { 'texto.md': 'Ralar.\n\n' } });
    const screen = await openScreens(mucua, {
      route: `blog/${ref}`,
      as: 'ana',
      env: editorAdding('Torrar.'),
    });
    await screen.sees(/Ralar/);
    await screen.press('e');
    await screen.sees(/Abstract/);
    await screen.moveTo('Text');
    await screen.press('enter');
    await screen.sees(/2 words/);
    await screen.press('ctrl+s');
    await screen.sees(/#roça[^]*Ralar\.\s+Torrar\./);
  });
});
