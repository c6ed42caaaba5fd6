import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test, vi } from 'vitest';
import { namesText, parseNames, parseTags, tagsText } from '../../src/domain/lists.js';
import { guardCell } from '../../src/files/sheet/guard.js';
import { fileMatcher, matchFiles } from '../../src/files/sheet/match.js';
import { readLooseSheet } from '../../src/files/sheet/loose.js';
import { readSheet } from '../../src/files/sheet/read.js';
import { workbookOf } from '../../src/files/sheet/workbook.js';
import { writeSheet } from '../../src/files/sheet/write.js';
import { decodeText } from '../../src/files/text.js';
import { warningText } from '../../src/present/explain.js';
import { wordsFor } from '../../src/present/i18n.js';
import { sheetWarnings } from '../../src/present/upload/sheet.js';
import { scratchFolder } from '../support/mucua.js';
import { xlsx, xlsxRows } from '../support/workbooks.js';

const SEEDED = { seed: 3, numRuns: 80 };
const read = (content, options = {}) => readSheet(join(scratchFolder({ sheet: content }), 'sheet'), options);
const fieldsOf = (sheet) => sheet.rows.map(({ fields }) => fields);
const problemsOf = (sheet) =>
  sheet.rows.flatMap(({ number, problems }) => problems.map(({ kind }) => [number, kind]));

describe('a sheet as people save it', () => {
  test('gives the same rows under any separator, encoding, line end, header and title', async () => {
    const headers = [
      ['file', 'title', 'tags', 'date'],
      ['NOME DO ARQUIVO', 'Título', 'Palavras-chave', ' Data '],
      ['archivo', 'titulo', 'etiquetas', 'fecha'],
      ['Nome file', 'Titolo', 'Parole chiave', 'Data'],
      ['filename', 'dc.title[pt]', 'dc:subject', 'Dublin Core:Date'],
    ];
    const saved = fc.record({
      header: fc.constantFrom(...headers),
      separator: fc.constantFrom(',', ';', '\t', '|'),
      end: fc.constantFrom('\n', '\r\n', '\r'),
      encoding: fc.constantFrom('utf8', 'utf-16le', 'utf-16be', 'windows-1252', 'macintosh'),
      addBOM: fc.boolean(),
      declared: fc.boolean(),
      above: fc.constantFrom([], [['Arquivo'], []], [['Festa, 2019; fotos']]),
    });
    await fc.assert(
      fc.asyncProperty(saved, async ({ header, separator, end, encoding, addBOM, declared, above }) => {
        const grid = [
          ...above,
          header,
          ['a.jpg', `"“Maçã” – é${end}pé"`, '"x; y"', '05/06/2001'],
          ['', '', '', ''],
          ['b.jpg', '', '', '25/06/2001'],
        ];
        const text =
          (declared ? `sep=${separator}${end}` : '') + grid.map((row) => row.join(separator)).join(end);
        // Only a Mac ends its lines with CR alone, and the detector counts on that.
        const given = encoding === 'windows-1252' && end === '\r' ? encoding : undefined;
        const sheet = await read(iconv.encode(text, encoding, { addBOM }), { encoding: given });
        expect(sheet.notes).toEqual(
          given || encoding.startsWith('utf') ? [] : [{ kind: 'encoding', value: encoding }],
        );
        expect(sheet.rows.map(({ number, file, fields }) => [number - above.length, file, fields])).toEqual([
          [2, 'a.jpg', { title: '“Maçã” – é\npé', tags: ['x', 'y'], date: '2001-06-05' }],
          [4, 'b.jpg', { date: '2001-06-25' }],
        ]);
      }),
      SEEDED,
    );
  });

  test('any text gives rows or a failure with a cause', async () => {
    const body = fc.string({ unit: fc.constantFrom(...'",;\t\n\r a1/-\0é'), maxLength: 40 });
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom('', 'file,date,location\n', 'PK\x03\x04'),
        body,
        async (start, text) => {
          const outcome = await read(start + text).then(
            ({ rows }) => `rows ${rows.length}`,
            (error) => error.kind,
          );
          expect(outcome).toMatch(/^rows [1-9]|^sheet_/);
        },
      ),
      { ...SEEDED, numRuns: 300 },
    );
  });

  test('an xlsx keeps its row numbers', async () => {
    const sheet = await read(
      await workbookOf([[], ['', 'Fotos'], [], ['', 'arquivo', 'título'], [], ['', 'a.jpg', 'A & <b>']]),
    );
    expect(sheet.rows).toMatchObject([{ number: 6, file: 'a.jpg', fields: { title: 'A & <b>' } }]);
  });

  test('hundreds of empty rows at the end are no rows', async () => {
    const sheet = await read(`arquivo;título;data;autor\r\na.jpg;A;;\r\n${';;;\r\n'.repeat(500)}`);
    expect(sheet).toMatchObject({ rows: [{ problems: [] }], notes: [] });
  });

  test.each(['America/Sao_Paulo', 'Pacific/Kiritimati'])('a date is the same day in %s', async (zone) => {
    vi.stubEnv('TZ', zone);
    expect(new Date(2019, 3, 3).getTimezoneOffset()).not.toBe(0);
    const dates = ['03/04/2019', '43558', '< s="1"><v>43558</v>', '< t="d"><v>2019-04-03T00:00:00</v>'];
    const rows = xlsxRows([['file', 'data'], ...dates.map((date) => ['a.jpg', date])]);
    const sheet = await read(xlsx([{ rows }], { formats: ['m/d/yyyy'] }));
    expect(fieldsOf(sheet)).toEqual(Array(4).fill({ date: '2019-04-03' }));
    expect(sheet.notes.find(({ kind }) => kind === 'serial').count).toBe(1);
  });

  test('one column keeps the commas in its names, and a file may be named like a column', async () => {
    expect((await read('arquivo\nroda, 1.jpg\n')).rows[0].file).toBe('roda, 1.jpg');
    expect((await read('file,x,y\narquivo,autor,1\n')).rows[0].file).toBe('arquivo');
  });

  test.each([
    ['windows-1252', 'SÃO JOÃO'],
    ['windows-1252', 'd’água, “Ñandú”, 1º'],
    ['windows-1252', 'Pingo d’ouro…'],
    ['windows-1252', 'Maria’s 1980–1985 Rio–Santos'],
    ['windows-1252', 'Città • 5 €'],
    ['macintosh', 'Título;Descrição'],
    ['cp850', 'Título;Descrição'],
  ])('%s is told by its letters: %s', async (page, text) =>
    expect(await decodeText(iconv.encode(text, page))).toBe(text),
  );

  test.each(['utf8', 'utf-16le', 'utf-16be', 'windows-1252'])(
    'zeros after %s are padding',
    async (encoding) => {
      const sheet = await read(iconv.encode(`file,title\na,canção\n${'\0'.repeat(300)}`, encoding));
      expect(fieldsOf(sheet)).toEqual([{ title: 'canção' }]);
    },
  );

  test.each(['utf-32le', 'utf-32be'])('%s is told by its byte order mark', async (encoding) =>
    expect(await decodeText(iconv.encode('canção\n', encoding, { addBOM: true }))).toBe('canção\n'),
  );

  test('the only accents may be far down', async () => {
    const text = `${'a.jpg,Roda\n'.repeat(50_000)}b.jpg,Canção de São João`;
    expect((await decodeText(iconv.encode(text, 'windows-1252'))).slice(-18)).toBe('Canção de São João');
  });

  test('a sheet in two encodings names the guess, and still hides every private file', async () => {
    const mixed = Buffer.concat([
      Buffer.from('file,public\nação.jpg,no\n'),
      Buffer.from('avô.jpg,no\n', 'latin1'),
    ]);
    expect((await read(mixed)).notes).toContainEqual({ kind: 'encoding', value: expect.any(String) });
    expect((await read(mixed, { encoding: 'utf-8' })).rows[0].file).toBe('ação.jpg');
    expect((await readLooseSheet(join(scratchFolder({ mixed }), 'mixed'))).hidden).toEqual(
      expect.arrayContaining(['ação.jpg', 'avô.jpg']),
    );
  });
});

describe('nothing is guessed in silence', () => {
  const dates = (...values) => `file;date\n${values.map((value) => `a;${value}\n`).join('')}`;

  test('a column shows its order, else the headers’ language decides and says so', async () => {
    expect(fieldsOf(await read(dates('03/04/2019', '11/20/2019')))[0].date).toBe('2019-03-04');
    expect(await read(dates('03/04/2019'))).toMatchObject({
      rows: [{ fields: { date: '03/04/2019' } }],
      notes: [{ kind: 'either_order', row: 2 }],
    });
    const warnings = sheetWarnings(await read('arquivo;data\na;03/04/2019\nb;05/06/2019\n'));
    expect(warnings.map((warning) => warningText(warning, wordsFor('en-US')))).toEqual([
      'Row 2 and one more: “03/04/2019” was read day first: 2019-04-03. If that is wrong, write year-month-day.',
    ]);
  });

  test('a date that is not understood, or reads two ways, is kept as typed', async () => {
    const typed = ['03/04/2019', '31/02/2020', '198-', 'maio/88'];
    const none = ['s/d', 's/data', 'Não informado'];
    const sheet = await read(dates('20/11/2019', '11/20/2019', ...typed, ...none));
    expect(fieldsOf(sheet).map(({ date }) => date)).toEqual([
      '2019-11-20',
      '2019-11-20',
      ...typed,
      ...none.map(() => undefined),
    ]);
    expect(problemsOf(sheet)).toEqual([]);
    expect(sheet.notes).toMatchObject([
      { kind: 'either_order', row: 4 },
      { kind: 'odd_date', row: 5, count: 3 },
    ]);
  });

  test('a short year, a serial number and a rough date each get a note', async () => {
    const sheet = await read(dates('25/12/99', '43558', 'anos 80'));
    expect(sheet.notes.map(({ kind, read }) => [kind, read])).toEqual([
      ['century', '1999-12-25'],
      ['serial', '2019-04-03'],
      ['approximate', 'anos 80'],
    ]);
  });

  test('only doubt about the file or about who may see it fails a row', async () => {
    const sheet = await read('file,public,title\na,sim,Toque, parte 1\nb,talvez,B\nc,não,#NOME?\n,sim,D\n');
    expect(problemsOf(sheet)).toEqual([
      [2, 'extra_cells'],
      [3, 'bad_visibility'],
      [5, 'no_file'],
    ]);
    expect(sheet.notes).toMatchObject([{ kind: 'formula_error', row: 4 }]);
    expect(problemsOf(await read('file,title,public\na,A,no\nb,Gru'))).toEqual([[3, 'cut_short']]);
  });

  test('a stray separator is noticed when the cell it pushes out is empty', async () => {
    const sheet = await read('file,title,author\na,Toque, parte 1,\nb,B,\n');
    expect(problemsOf(sheet)).toEqual([[2, 'extra_cells']]);
    expect(problemsOf(await read('file,title\na,A,\nb,B,\n'))).toEqual([]);
  });

  test('faulty coordinates stay as text, and a place’s name stays beside good ones', async () => {
    const sheet = await read(
      'file,lat,long,Local\na,(22.9),(47.0),\nb,,-47.0,Ipê\nc,-2.29064E+01,-47.1,Paraty\n',
    );
    expect(sheet.rows).toMatchObject([
      { fields: { location: '(22.9); (47.0)' }, problems: [] },
      { fields: { location: 'Ipê' }, additions: ['lat, long: -47.0'] },
      { fields: { location: '-22.9064,-47.1' }, additions: ['Local: Paraty'] },
    ]);
    expect(sheet.notes).toMatchObject([{ kind: 'odd_location', count: 2 }, { kind: 'place_moved' }]);
  });

  test('an xlsx cell that holds an error is not taken for empty', async () => {
    const rows = xlsxRows([
      ['file', 'public', 'date'],
      ['a', '< t="e"><v>#REF!</v>', '1905-06-09'],
    ]);
    const sheet = await read(xlsx([{ rows }]));
    expect(problemsOf(sheet)).toEqual([[2, 'formula_error']]);
    expect(sheet.notes[0]).toMatchObject({ kind: 'year_as_day' });
  });

  test('an open quote is refused, and a stray one is kept', async () => {
    await expect(read('file,title\na,A\nb,"Roda\nc,"Toque"\n')).rejects.toMatchObject({
      kind: 'sheet_open_quote',
      facts: { row: 3 },
    });
    expect(fieldsOf(await read('file,title\na,Disco de 12"\nb,"Jongo" na praça\n'))).toEqual([
      { title: 'Disco de 12"' },
      { title: '"Jongo" na praça' },
    ]);
  });

  test('another system’s export is read, and all that is left out is named', async () => {
    const sheet = await read(
      'path;name;title;creator;uploader;created;type;lat;lng;place;privado;public;Caixa;\n/a;N;T;Rosa;ana;2024;Text;-22,9;-47;Paraty;sim;sim;7;x\n',
    );
    expect(fieldsOf(sheet)).toEqual([
      { title: 'T', author: 'Rosa', location: '-22.9,-47', is_public: false },
    ]);
    expect(sheet.unknownColumns).toEqual(['Caixa']);
    expect(sheet.notes.map(({ kind }) => kind)).toEqual([
      'repeated_column',
      'unnamed_column',
      'foreign_type',
      'place_moved',
    ]);
  });

  test('--column maps any header, and names one that is not there', async () => {
    const text = 'Foto,title,Obra\na,T,O\n';
    expect((await read(text, { columns: { file: 'foto', title: 'OBRA' } })).rows).toMatchObject([
      { file: 'a', fields: { title: 'O' } },
    ]);
    await expect(read(text, { columns: { file: 'Imagem' } })).rejects.toThrow('sheet_lacks_column');
    await expect(read(text)).rejects.toMatchObject({
      kind: 'sheet_lacks_file',
      facts: { found: 'Foto, title, Obra' },
    });
  });
});

describe('a written sheet', () => {
  test('guards what a spreadsheet would take for a number or a date, and nothing else', () => {
    const rewritten = [
      '3/4',
      '1e5',
      'Mar 3',
      '(12)',
      '10:30',
      '5%',
      'R$ 5',
      '1.10',
      '3 de maio',
      'TRUE',
      '007',
    ];
    expect(rewritten.filter((text) => guardCell(text) === text)).toEqual([]);
    expect(['Roda 3', '1987', 'IMG_0042', 'Maio'].filter((text) => guardCell(text) !== text)).toEqual([]);
  });

  test('keeps every tag and name whole', () => {
    const entry = fc
      .array(fc.constantFrom(...',;|"#a', ' b', 'SP', '1655-1695'), { minLength: 1 })
      .map((parts) => parts.join('').trim());
    fc.assert(
      fc.property(fc.uniqueArray(entry), (list) => {
        expect(parseTags(tagsText(list))).toEqual(list);
        expect(parseNames(namesText(list))).toEqual(list);
      }),
      { ...SEEDED, numRuns: 500 },
    );
    expect(parseTags('Zumbi, 1655-1695; Campinas, SP; jongo, coco')).toEqual([
      'Zumbi, 1655-1695',
      'Campinas, SP',
      'jongo',
      'coco',
    ]);
  });

  test('opens in Excel with its accents, and runs no formula', async () => {
    const path = join(scratchFolder(), 'out.csv');
    await writeSheet(path, [{ title: '=1+1; é', author: '007', is_public: 'true' }], {
      columns: ['title', 'author', 'is_public'],
      locale: 'pt-BR',
    });
    expect(readFileSync(path, 'utf8')).toBe(`\uFEFFtitle;author;public\r\n"'=1+1; é";'007;true\r\n`);
  });

  test.each(['csv', 'tsv', 'xlsx'])('is read back unchanged from %s', async (extension) => {
    const path = join(scratchFolder(), `out.${extension}`);
    const text = fc
      .string({ unit: fc.constantFrom(...`'=+-@",;\t\n 01aç<&`) })
      .map((each) => each.trim())
      .filter(Boolean);
    await fc.assert(
      fc.asyncProperty(
        fc.array(text, { minLength: 1 }),
        fc.constantFrom('pt-BR', 'en-US'),
        async (titles, locale) => {
          await writeSheet(
            path,
            titles.map((title) => ({ file: title, title })),
            { columns: ['file', 'title'], locale },
          );
          const { rows } = await readSheet(path);
          expect(rows.map(({ file, cells }) => [file, cells.title])).toEqual(
            titles.map((title) => [title, title]),
          );
        },
      ),
      { ...SEEDED, numRuns: 40 },
    );
  });
});

describe('a path in a sheet', () => {
  const song = 'Áudios/Canção.MP3'.normalize('NFD');

  test.each([
    'Áudios\\canção.mp3',
    '/áudios/Canção.mp3',
    './Áudios//canção.mp3',
    'D:\\Backup\\Festa\\Áudios\\canção.mp3',
  ])('%s finds the file', async (cell) => {
    const folder = join(scratchFolder({ [`festa/${song}`]: 'x' }), 'festa');
    expect(await fileMatcher(folder)(cell)).toEqual({ location: join(folder, song) });
  });

  test('finds a Latin-1 name, and a file outside the folder by its whole path', async () => {
    const [folder, other] = [scratchFolder(), scratchFolder({ 'b.txt': 'x' })];
    const location = Buffer.from(join(folder, 'avó.txt'), 'latin1');
    writeFileSync(location, 'x');
    expect(await fileMatcher(folder)('AVÓ.txt')).toEqual({ location });
    expect(await fileMatcher(folder)(join(other, 'b.txt'))).toEqual({ location: join(other, 'b.txt') });
  });

  test('finds a file that lies deeper, unless there are two, or another row names it', async () => {
    const names = ['objects/a.jpg', 'x/b.jpg', 'y/b.jpg', 'x/c.jpg'];
    const folder = scratchFolder(Object.fromEntries(names.map((name) => [name, 'x'])));
    const matches = await matchFiles(folder, await read('file\nA.jpg\nb.jpg\nc.jpg\nx/c.jpg\n'));
    expect(Object.fromEntries(matches)).toMatchObject({
      'A.jpg': { location: join(folder, 'objects/a.jpg') },
      'b.jpg': { problem: { kind: 'ambiguous_file', candidates: 'x/b.jpg, y/b.jpg' } },
      'c.jpg': { problem: { kind: 'missing_file' } },
    });
  });

  test('never picks between two, nor settles for a namesake or for the whole folder', async () => {
    const folder = join(
      scratchFolder({ 'festa/a.jpg': '1', 'festa/A.JPG': '2', 'festa/b.jpg': '3' }),
      'festa',
    );
    const match = fileMatcher(folder);
    expect((await match('a.JPG')).problem).toMatchObject({
      kind: 'ambiguous_file',
      candidates: 'A.JPG, a.jpg',
    });
    expect(await match('a.jpg')).toEqual({ location: join(folder, 'a.jpg') });
    for (const cell of ['outra/b.jpg', '/', '..', '.'])
      expect((await match(cell)).problem?.kind, cell).toBe('missing_file');
  });
});
