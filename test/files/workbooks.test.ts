import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { isFailure } from '../../src/domain/failure.js';
import { readSheet } from '../../src/files/sheet/read.js';
import { scratchFolder } from '../support/mucua.js';
import { ods, odsRow, xls, xlsx, xlsxRows } from '../support/workbooks.js';

const read = (content, options = {}) => readSheet(join(scratchFolder({ sheet: content }), 'sheet'), options);
const fieldsOf = ({ rows }) => rows.map(({ fields }) => fields);

const HEADER = ['arquivo', 'público', 'título'];
const OLD = [HEADER, ['old.jpg', 'sim', 'Antiga']];
/** A hidden tab; then a merged "não", a number shown as 0042, and a hidden row. */
const WORKBOOKS = {
  xlsx: xlsx(
    [
      { rows: xlsxRows(OLD), state: 'hidden' },
      {
        rows: xlsxRows([HEADER, ['a.jpg', 'não', '< s="1"><v>42</v>'], ['b.jpg'], ['c.jpg'], ['d.jpg']], [4]),
        after: '<mergeCells><mergeCell ref="B2:B3"/></mergeCells>',
      },
    ],
    { formats: ['0000'] },
  ),
  ods: ods([
    { rows: OLD.map((cells) => odsRow(cells)).join(''), isHidden: true },
    {
      rows: [
        `<table:table-header-rows>${odsRow(HEADER)}</table:table-header-rows>`,
        odsRow([
          'a.jpg',
          ['table:number-rows-spanned="2"', 'não'],
          ['office:value-type="float" office:value="42"', '0042'],
        ]),
        `<table:table-row-group>${odsRow(['b.jpg'])}${odsRow(['c.jpg'], 'table:visibility="filter"')}</table:table-row-group>`,
        odsRow(['d.jpg']),
      ].join(''),
    },
  ]),
  xls: xls([
    { rows: OLD, isHidden: true },
    {
      rows: [HEADER, ['a.jpg', 'não', 42], ['b.jpg'], ['c.jpg'], ['d.jpg']],
      hiddenRows: [3],
      merges: [[1, 2, 1, 1]],
    },
  ]),
};

describe('a workbook', () => {
  test.each(Object.keys(WORKBOOKS))('is read as it is shown: %s', async (format) => {
    const { rows } = await read(WORKBOOKS[format]);
    expect(rows.map(({ number, file, fields, isHidden }) => [number, file, fields, isHidden])).toEqual([
      [2, 'a.jpg', { is_public: false, title: '0042' }, undefined],
      [3, 'b.jpg', { is_public: false }, undefined],
      [4, 'c.jpg', {}, true],
      [5, 'd.jpg', {}, undefined],
    ]);
  });

  test('a date has as many parts as its cell shows, from either epoch', async () => {
    const dates = (serial, ...styles) =>
      xlsxRows([['file', 'date'], ...styles.map((style) => ['a', `< s="${style}"><v>${serial}</v>`])]);
    const formats = ['dd/mm/yy', 'mmm-yy', 'yyyy'];
    const wanted = [{ date: '2019-04-03' }, { date: '2019-04' }, { date: '2019' }];
    expect(fieldsOf(await read(xlsx([{ rows: dates(43558, 1, 2, 3) }], { formats })))).toEqual(wanted);
    const mac = xlsx([{ rows: dates(42096, 1) }], { formats, properties: '<workbookPr date1904="true"/>' });
    expect(fieldsOf(await read(mac))).toEqual([wanted[0]]);
    const typed = 'office:value-type="date" office:date-value="2019-04-03"';
    const rows =
      odsRow(['file', 'date']) +
      ['04/03/19', 'abr/19', '2019'].map((text) => odsRow(['a', [typed, text]])).join('');
    expect(fieldsOf(await read(ods([{ rows }])))).toEqual(wanted);
  });

  test('a formula without a result fails its row', async () => {
    const cells = ['<><f>A1</f>', '< t="str"><f>A1</f>', '< t="str"><f>A1</f><v></v>'];
    const { rows } = await read(
      xlsx([{ rows: xlsxRows([['file', 'public'], ...cells.map((cell) => ['a', cell])]) }]),
    );
    expect(rows.map(({ problems }) => problems[0]?.kind)).toEqual([
      'not_calculated',
      'not_calculated',
      undefined,
    ]);
  });

  test('a hidden column is not published, but may hide', async () => {
    const rows = xlsxRows([
      ['file', 'description', 'private'],
      ['a', 'Só para nós', 'yes'],
    ]);
    const sheet = await read(xlsx([{ rows, before: '<cols><col min="2" max="3" hidden="1"/></cols>' }]));
    expect(fieldsOf(sheet)).toEqual([{ is_public: false }]);
    expect(sheet.notes).toEqual([{ kind: 'hidden_column', value: 'description' }]);
  });

  test('formatting far below costs nothing, and a stray cell is refused', async () => {
    const table = xlsxRows([['file'], ['a']]);
    const formatted = `${table}<row r="1048576"><c r="XFD1048576" s="0"/></row>`;
    expect((await read(xlsx([{ rows: formatted }]))).rows).toHaveLength(1);
    const stray = `${table}<row r="20000"><c r="XFD20000"><v>1</v></c></row>`;
    await expect(read(xlsx([{ rows: stray }]))).rejects.toThrow('sheet_too_large');
  });

  test.each(['xl/sharedStrings.xml', 'its relation'])(
    'one whose texts lack %s is refused, not read as empty',
    async (lost) => {
      const parts = unzipSync(xlsx([{ rows: xlsxRows([['file'], ['< t="s"><v>0</v>']]) }]));
      expect((await read(Buffer.from(zipSync(parts)))).rows).toMatchObject([{ file: 'first' }]);
      const relations = 'xl/_rels/workbook.xml.rels';
      if (parts[lost]) delete parts['xl/sharedStrings.xml'];
      else parts[relations] = strToU8(strFromU8(parts[relations]).replace(/<[^<]*sharedStrings[^>]*>/, ''));
      await expect(read(Buffer.from(zipSync(parts)))).rejects.toThrow('sheet_format');
    },
  );

  test('one that unpacks to too much is refused unopened', async () => {
    const bomb = xlsx([{ rows: randomBytes(400_000).toString('base64') }]);
    // The size that its last part declares.
    bomb.writeUInt32LE(310_000_000, bomb.lastIndexOf('PK\x01\x02') + 24);
    await expect(read(bomb)).rejects.toThrow('input_too_big');
  });

  test('a cut one is read or refused, never a fault of ours', async () => {
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...Object.values(WORKBOOKS)), fc.nat(2000), async (whole, end) => {
        expect(await read(whole.subarray(0, end)).then(() => true, isFailure)).toBe(true);
      }),
      { seed: 7, numRuns: 60 },
    );
  });
});

describe('visibility', () => {
  test.each([
    ['status', 'private', false],
    ['situação', 'Não publicar', false],
    ['status', 'draft', undefined],
    ['acesso', 'uso restrito', false],
    ['acesso', 'aberto', true],
    ['oculto', 'x', false],
    ['public,acesso', 'yes,reservado', false],
    ['special_item_status', 'draft', false],
    ['special_item_status', 'publish', true],
  ])('%s: %s gives %s', async (header, cell, isPublic) => {
    const [row] = (await read(`file,${header}\na,${cell}\n`)).rows;
    expect({ isPublic: row.fields.is_public, problems: row.problems }).toMatchObject({
      isPublic,
      problems: [],
    });
  });

  test('an access that is not understood fails its row, whatever another column says', async () => {
    const [row] = (await read('file,public,access\na,yes,só os mais velhos\n')).rows;
    expect(row.problems).toMatchObject([{ kind: 'bad_visibility' }]);
  });

  test('Tainacan’s export is understood, without its private fields', async () => {
    const sheet = await read(
      'Título|core_title,Autor|text|status_private,special_document\nRito,Ana,file:a.jpg\n',
    );
    expect(sheet.rows).toMatchObject([{ file: 'a.jpg' }]);
    expect(fieldsOf(sheet)).toEqual([{ title: 'Rito' }]);
  });
});

test.each(['10×15', 'Søren'])('%s is read from Windows-1252, and the guess is named', async (title) => {
  const sheet = await read(iconv.encode(`file,title\na,${title}\n`, 'windows-1252'));
  expect(fieldsOf(sheet)).toEqual([{ title }]);
  expect(sheet.notes).toEqual([{ kind: 'encoding', value: 'windows-1252' }]);
});

test('with too few accents to tell, the guess is named and a given code page decides', async () => {
  const saved = iconv.encode('file,title\na,Tambor™\n', 'windows-1252');
  expect(await read(saved)).toMatchObject({ notes: [{ kind: 'encoding' }] });
  expect(fieldsOf(await read(saved, { encoding: 'windows-1252' }))).toEqual([{ title: 'Tambor™' }]);
});

test('a given code page is obeyed, and an unknown one refused', async () => {
  const saved = iconv.encode('file,title\na,avô\n', 'macintosh');
  const sheet = await read(saved, { encoding: 'macintosh' });
  expect(fieldsOf(sheet)).toEqual([{ title: 'avô' }]);
  expect(sheet.notes).toEqual([]);
  await expect(read(saved, { encoding: 'klingon' })).rejects.toThrow('bad_encoding');
});

test('a chart, in a tab or as one, and a text cell with no value change no cell', async () => {
  const grid = [
    ['file', 'title', 'author'],
    ['a.jpg', 'Roda', ''],
  ];
  const empty = ['< t="s"><v></v>', '< t="s"><v/>', '< t="s">', '<><v></v>'];
  const books = [
    xls([{ rows: grid, chart: [7, 1, 1] }]),
    xlsx([{ type: 'chartsheet', rows: '' }, { rows: xlsxRows(grid) }]),
    ...empty.map((cell) => xlsx([{ rows: xlsxRows([grid[0], ['a.jpg', 'Roda', cell]]) }])),
  ];
  for (const book of books)
    expect((await read(book)).rows.map(({ fields }) => fields)).toEqual([{ title: 'Roda' }]);
});

test.each(['rich', 'shared'])('an xls cell with %s text is read', async (kind) => {
  const book = xls([{ rows: [HEADER, ['a.jpg', { [kind]: 'não' }, { [kind]: 'Reza' }]] }]);
  expect(fieldsOf(await read(book))).toEqual([{ title: 'Reza', is_public: false }]);
});

test('an xls with a password is refused for that reason', async () => {
  await expect(read(xls([{ rows: OLD }], { hasPassword: true }))).rejects.toMatchObject({
    kind: 'sheet_password',
  });
});
