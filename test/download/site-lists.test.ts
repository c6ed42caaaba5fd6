import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import jpeg from 'jpeg-js';
import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

test('the site has thumbnails, lists by author and year, local links and ticks', async () => {
  const mucua = await startMucua();
  const noise = { width: 400, height: 300, data: randomBytes(400 * 300 * 4), comments: ['Câmera da Ana'] };
  const photo = jpeg.encode(noise, 95).data;
  const roda = mucua.addMidia('Roda', {
    tags: ['coco'],
    author: 'Dona Zefa',
    date: '1987-05',
    files: { 'roda.jpg': photo },
  });
  mucua.addMidia('Adubo', { tags: ['cocô'], relation: roda.ref });
  const link = `${mucua.url}/pt-BR/midia/g/m/${roda.slug}`;
  mucua.addArtigo('Tarefas', { files: { 'a.md': `- [x] feito\n- [ ] falta\n\n[a roda](${link})` } });
  const bbx = newUser({ mucua });
  expect((await bbx('download --all --site -o pen')).code).toBe(0);

  const site = join(bbx.cwd, 'pen/site');
  const named = (start) => readdirSync(site).filter((name) => name.startsWith(start));
  const page = (start) => readFileSync(join(site, named(start)[0]), 'utf8');
  const [thumbnail] = named('bbx-thumb');
  const index = readFileSync(join(site, '../index.html'), 'utf8');
  expect(index.match(/(?<=<img[^>]* src=")[^"]+/g)).toEqual([`site/${thumbnail}`]);
  const small = readFileSync(join(site, thumbnail));
  expect(small.length).toBeLessThan(50_000);
  expect(small.includes('da Ana')).toBe(false);
  expect(named('tag-coco')).toHaveLength(2);
  for (const list of ['author-dona-zefa', 'year-1987']) expect(page(list)).toMatch(/1 item.*<strong>Roda/);
  expect(page('artigo-tarefas')).toMatch(/☑.*feito[^]*☐.*falta[^]*href="\.\.\/site\/midia-roda-/);
  expect(page('midia-adubo')).toContain('href="../site/midia-roda-');

  mucua.db.put('acervo', { ...mucua.db.get('acervo', roda.smid), is_public: false });
  await bbx('download --all --site -o pen');
  expect([...named('bbx-thumb'), ...named('author')]).toEqual([]);
});
