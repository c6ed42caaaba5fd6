import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const NOTE = '---\ntitle: Festa\ntags: ["Campinas, SP", jongo]\n---\n![[A roda.txt.pdf]] ![x](lost.jpg)\n';

async function blog(files) {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana', files });
  const read = async () => {
    const [{ smid }] = mucua.db.all('blog');
    const { json } = await bbx(`artigo show ${smid} --json`);
    return {
      smid,
      tags: json.tags,
      text: json.text,
      names: json.content.map(({ name }) => name),
      captions: json.content.flatMap(({ caption }) => caption ?? []),
    };
  };
  return { mucua, bbx, read };
}

test.each(['upload n/festa.md', 'artigo new --file n/festa.md', 'artigo new --file n/festa.txt'])(
  '%s brings the note’s pictures, and names the missing one',
  async (command) => {
    const { bbx, read } = await blog({ 'n/festa.md': NOTE, 'n/festa.txt': NOTE, 'n/A roda.txt.pdf': 'one' });
    for (const time of ['first', 'again'])
      expect(await bbx(command), time).toMatchObject({
        code: 0,
        stderr: expect.stringContaining('lost.jpg'),
      });
    expect(await read()).toMatchObject({
      names: ['festa.md', 'A-roda.txt.pdf'],
      tags: ['Campinas, SP', 'jongo'],
      text: expect.stringContaining('](A-roda.txt.pdf)'),
    });
  },
);

test('artigo edit adds and renews pictures, and an unchanged file changes nothing', async () => {
  const { mucua, bbx, read } = await blog({
    'a.md': '# Festa',
    'n/a.md': '# Festa\n![A roda](f/á b.svg)',
    'n/f/á b.svg': '<svg/>',
  });
  await bbx('artigo new --file a.md');
  const edit = async () =>
    (await bbx(`artigo edit ${mucua.db.all('blog')[0].smid} --file n/a.md --json`)).json;
  await edit();
  expect(await bbx('undo --yes')).toMatchObject({ code: 0 });
  expect(await edit()).toMatchObject({ changed: ['text'] });
  expect(await read()).toMatchObject({
    names: ['a.md', 'a-b.svg'],
    text: '# Festa\n![A roda](a-b.svg)',
    captions: ['A roda'],
  });
  expect(await edit()).toMatchObject({ changed: [] });
  writeFileSync(join(bbx.cwd, 'n/f/á b.svg'), '<svg></svg>');
  expect(await edit()).toMatchObject({ changed: ['text'] });
  expect(await read()).toMatchObject({ names: ['a.md', 'a-b.svg'], captions: ['A roda'] });
});

test('a note shows a public midia by its ref or link, and not a private one', async () => {
  const { mucua, bbx, read } = await blog();
  const roda = mucua.addMidia('Roda', { type: 'imagem', files: { 'roda.jpg': 'picture' } });
  const toque = mucua.addMidia('Toque', { type: 'audio', files: { 'toque.mp3': 'sound' } });
  const gruta = mucua.addMidia('Gruta', { type: 'imagem', is_public: false, files: { 'g.jpg': 'secret' } });
  const link = toque.ref.replace(/^/, `${mucua.url}/pt-BR/midia/`);
  writeFileSync(join(bbx.cwd, 'a.md'), `![Roda](${roda.ref})\n![Toque](${link})\n![Gruta](${gruta.ref})`);
  expect(await bbx('artigo new --file a.md')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(gruta.ref),
  });
  const { text, names } = await read();
  const [picture, sound, hidden] = text.split('\n');
  expect(await (await fetch(new URL(/\((.*)\)/.exec(picture)[1], mucua.url))).text()).toBe('picture');
  expect({ sound, hidden, names }).toEqual({
    sound: expect.stringMatching(/^\[Toque\]\(\/en-US\/midia\//),
    hidden: `![Gruta](${gruta.ref})`,
    names: ['a.md'],
  });

  const onStick = async (folder, what) => {
    await bbx(`download ${what} --site -o ${folder}`);
    const site = join(bbx.cwd, folder, 'site');
    const page = readdirSync(site).find((name) => name.startsWith('artigo-'));
    return /<article.*<\/article>/s.exec(readFileSync(join(site, page), 'utf8'))[0];
  };
  expect(await onStick('all', '--all')).toMatch(
    /<img src="..\/[^"]+jpg" alt="Roda"[^]*<a href="..\/site\/midia-toque[^]*<em>Gruta/,
  );
  const alone = await onStick('alone', (await read()).smid);
  expect(alone).toMatch(
    new RegExp(`<a href="http[^"]+${roda.smid}[^>]+>Roda</a>[^]*<a href="http[^>]+>Toque</a>[^]*<em>Gruta`),
  );
});

test('a bare smid or slug shows its midia too, and one that leads nowhere is named', async () => {
  const { mucua, bbx, read } = await blog();
  const { smid, slug } = mucua.addMidia('A roda', { type: 'imagem', files: { 'roda.jpg': 'picture' } });
  writeFileSync(
    join(bbx.cwd, 'a.md'),
    `![](${smid})\n![](${slug})\n![](Aaaaabbbbb123)\n![[Receitas-antigas]]`,
  );
  const { stderr } = await bbx('artigo new --file a.md');
  expect(stderr).toMatch(/1 picture .*: Aaaaabbbbb123\n/);
  for (const line of (await read()).text.split('\n').slice(0, 2))
    expect(await (await fetch(new URL(/\((.*)\)/.exec(line)[1], mucua.url))).text()).toBe('picture');
});

test('the plan counts a note with its picture as one artigo, and a plain note as none', async () => {
  const { bbx } = await blog({ 'n/festa.md': NOTE, 'n/A roda.txt.pdf': 'one', 'n/nota.md': 'Lembrete' });
  expect((await bbx('upload n --dry-run')).stderr).toMatch(
    /file +1 file, .*\n +article +1 item with 2 files/,
  );
});

test('a note that Windows saved arrives as UTF-8', async () => {
  const text = '---\ntitle: Canção\n---\nA roda começou às sete.';
  const { bbx, read } = await blog({ 'a.md': Buffer.from(text, 'latin1') });
  for (const result of ['uploaded', 'skipped'])
    expect((await bbx('upload a.md --json')).json.results).toMatchObject([{ result }]);
  expect((await read()).text).toBe(text);
});
