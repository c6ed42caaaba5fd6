import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readFrontMatter } from '../../src/files/front-matter.js';
import { publicText } from '../../src/files/public-text.js';
import { readLooseSheet } from '../../src/files/sheet/loose.js';
import { Sidecars } from '../../src/files/sidecars.js';
import { scratchFolder } from '../support/mucua.js';

describe('front matter hides in every form', () => {
  test.each([
    '---\n  title: Roda\n  draft: true\n---\n',
    '---\rtitle: Roda\rprivate: true\r---\r',
    '---\n"title": Roda\n"draft": true\n---\n',
    '---\ntitle: Roda # rever\ndraft: true #ainda não\n---\n',
    '---yaml\ntitle: Roda\ndraft: true\n---\n',
    '---toml\ntitle = "Roda"\ndraft = true\n---\n',
    '---\n{title: Roda, draft: true}\n---\n',
    '---\ntitle: Roda\nstatus: draft\n---\n',
    '---\ntitle: Roda\ndraft:true\n---\n',
    '<!-- modelo -->\n---\ntitle: Roda\nsegredo: sim\n---\n',
    '{\n  "title": "Roda",\n  "x": {\n    "y": 1\n  },\n  "draft": true\n}\n',
    '{"title": "Roda", "draft": true}\n',
    ';;;\n"title": "Roda",\n"draft": true\n;;;\n',
  ])('%j', (head) => {
    expect(readFrontMatter(`${head}Texto`)).toMatchObject({
      fields: { title: 'Roda', is_public: false },
      body: 'Texto',
    });
  });

  test('without marks it only hides, since it may be prose', () => {
    for (const text of ['Title: Roda\nStatus: draft\n\nTexto', 'public:: false\n\nTexto'])
      expect(readFrontMatter(text)).toEqual({ isPresent: false, fields: { is_public: false }, body: text });
    expect(readFrontMatter('Data: 1988\nEntrevistada: Rosa\n\nTexto').fields).toEqual({});
  });

  test('a draft that says it is public is public', () => {
    expect(readFrontMatter('---\nstatus: draft\npublic: true\n---\n').fields.is_public).toBe(true);
  });
});

describe('the public text of a note', () => {
  test('has no comment, and names the pictures that only comments show', () => {
    const note =
      'Às sete. %%telefone%%\n\n![[a.jpg]]\n%%\n![[gruta.jpg]] ![[a.jpg]]\n%%\n<!-- ![](b.jpg) -->\n[//]: # (Rosa)\nFim %% aberto\nresto';
    expect(publicText(note)).toMatchObject({
      text: 'Às sete.\n\n![[a.jpg]]\nFim ',
      cleaned: ['comments'],
      pictures: ['gruta.jpg', 'b.jpg'],
    });
  });

  test('keeps only the front matter that is read', () => {
    const head =
      '---\ntitle: Roda # rever\ntelefone: 5555\nlat: -22.9\nauthor:\n  name: Rosa\n  email: r@x\ntags: [a, b]\n---\n';
    expect(publicText(`${head}Texto`)).toMatchObject({
      text: '---\ntitle: Roda\nauthor: Rosa\ntags:\n  - a\n  - b\n---\nTexto',
      cleaned: ['front_matter'],
      leftOut: [head],
    });
  });

  test('is the note itself when nothing is left out', () => {
    const note = '\uFEFF---\r\ntitle: Oficina #3\r\n---\r\n`<!-- a -->` 50%%\r\n```\r\n%% b %%\r\n```\r\n';
    expect(publicText(note)).toEqual({ text: note, cleaned: [], leftOut: [], pictures: [] });
  });

  test('never holds a comment, whatever stands around it', () => {
    const prose = fc.constantFrom(
      'a ',
      '\n',
      '\r\n',
      '# b\n',
      '`c` ',
      '\n```\nd\n```\n',
      '![](e.jpg)',
      '5% ',
    );
    const comment = fc.constantFrom(
      '%%SECRET%%',
      '<!--\nSECRET `\n-->',
      '{% comment %}SECRET{% endcomment %}',
    );
    fc.assert(
      fc.property(fc.array(fc.oneof(prose, comment)), (parts) => {
        expect(publicText(parts.join('')).text).not.toContain('SECRET');
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

test('a Takeout sidecar is found from the name of its file, and known by its content', () => {
  const pairs = {
    'IMG_7.jpg': 'IMG_7.jpg.supplemental-metadata.json',
    'IMG_7(1).jpg': 'IMG_7.jpg.supplemental-metadata(1).json',
    'IMG_7-edited(1).jpg': 'IMG_7.jpg.supplemental-metadata(1).json',
    'IMG_7.MOV': 'IMG_7.jpg.supplemental-metadata.json',
    [`${'a'.repeat(45)}.jpg`]: `${'a'.repeat(45)}..json`,
    [`${'b'.repeat(43)}.jpg`]: `${'b'.repeat(43)}.jp.json`,
    [`${'b'.repeat(43)}-edi.jpg`]: `${'b'.repeat(43)}.jp.json`,
    'PXL_1.MP': 'PXL_1.MP.jpg.supplemental-met.json',
    'sem extensão.jpg': 'sem extensão.json',
  };
  const files = Object.fromEntries(Object.values(pairs).map((name) => [name, '{"photoTakenTime": {}}']));
  const folder = scratchFolder({ ...files, 'dados.json': '{"a": 1}' });
  const sidecars = new Sidecars().beside(join(folder, 'x'));
  for (const [file, json] of Object.entries(pairs)) {
    expect(sidecars.of(file), file).toMatchObject([{ name: json }]);
    expect(sidecars.isCertain(json), json).toBe(true);
  }
  expect(sidecars.of('dados.jpg')).toEqual([]);
  expect(sidecars.isCertain('dados.json')).toBe(false);
});

test.each([
  ['file,Segredo\na.jpg,sim\nb.jpg,\n', { listsFiles: true, hidden: ['a.jpg'], unread: undefined }],
  ['Foto;Privado\na.jpg;x\nb.jpg;\n', { hidden: ['a.jpg'] }],
  ['a.jpg,não publicar\nb.jpg,boa\n', { hidden: ['a.jpg'] }],
  ['file,title,public\na.jpg,"Roda,yes\nb.jpg,Gruta,no\n', { unread: 'open_quote' }],
  ['file,title,public\na.jpg,"Roda,no\nb.jpg,LP de 12",yes\n', { unread: 'open_quote' }],
  ['file,title,public\na.jpg,Roda,yes\nb.jpg,Gru', { unread: 'cut_short' }],
  ['file,title,public\na.jpg,Roda,yes', { listsFiles: true, hidden: [], unread: undefined }],
  ['PK\x03\x04 cut', { unread: 'damaged' }],
  ['mês,chuva\n"maio,12\n', { listsFiles: false, unread: undefined }],
])('the loose sheet %j', async (sheet, expected) => {
  expect(await readLooseSheet(join(scratchFolder({ sheet }), 'sheet'))).toMatchObject(expected);
});
