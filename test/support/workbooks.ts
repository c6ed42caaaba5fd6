import CFB from 'cfb';
import { strToU8, zipSync } from 'fflate';

const OPEN_XML = 'http://schemas.openxmlformats.org';
export const zipOf = (parts) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), {
      level: 1,
    }),
  );

/** Rows of an xlsx. A cell that begins with `<` is the XML inside `<c`, such as `< s="1"><v>42</v>`. */
export const xlsxRows = (rows, hidden = []) =>
  rows
    .map((cells, index) => {
      const xml = cells.map((cell, at) => {
        const rest = cell.startsWith('<') ? cell.slice(1) : ` t="inlineStr"><is><t>${cell}</t></is>`;
        return cell && `<c r="${'ABCDEFGH'[at]}${index + 1}"${rest}</c>`;
      });
      return `<row r="${index + 1}"${hidden.includes(index + 1) ? ' hidden="1"' : ''}>${xml.join('')}</row>`;
    })
    .join('');

/** Each tab is `{ rows, before, after, state, type }`. Style 1 is the first of `formats`. */
export function xlsx(tabs, { formats = [], properties = '' } = {}) {
  const relations = (targets) =>
    `<Relationships>${targets.map(([type, target], at) => `<Relationship Id="r${at}" Type="${OPEN_XML}/officeDocument/2006/relationships/${type}" Target="${target}"/>`).join('')}</Relationships>`;
  return zipOf({
    '[Content_Types].xml': '<Types/>',
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook xmlns:r="${OPEN_XML}/officeDocument/2006/relationships">${properties}<sheets>${tabs.map(({ state = 'visible' }, at) => `<sheet name="t${at}" sheetId="${at + 1}" state="${state}" r:id="r${at}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations([
      ...tabs.map(({ type = 'worksheet' }, at) => [type, `${type}s/t${at}.xml`]),
      ['styles', 'styles.xml'],
      ['sharedStrings', 'sharedStrings.xml'],
    ]),
    'xl/sharedStrings.xml': '<sst><si><t>first</t></si></sst>',
    'xl/styles.xml': `<styleSheet><numFmts>${formats.map((code, at) => `<numFmt numFmtId="${170 + at}" formatCode="${code}"/>`).join('')}</numFmts><cellXfs><xf numFmtId="0"/>${formats.map((_, at) => `<xf numFmtId="${170 + at}"/>`).join('')}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      tabs.map(({ rows, before = '', after = '' }, at) => [
        `xl/worksheets/t${at}.xml`,
        `<worksheet>${before}<sheetData>${rows}</sheetData>${after}</worksheet>`,
      ]),
    ),
  });
}

/** A cell is a text, or `[attributes, text]`. */
export const odsRow = (cells, attributes = '') =>
  `<table:table-row ${attributes}>${cells
    .map((cell) => (Array.isArray(cell) ? cell : ['office:value-type="string"', cell]))
    .map(([own, text]) => `<table:table-cell ${own}><text:p>${text}</text:p></table:table-cell>`)
    .join('')}</table:table-row>`;

/** Each tab is `{ rows, isHidden }`. */
export const ods = (tabs) =>
  zipOf({
    mimetype: 'application/vnd.oasis.opendocument.spreadsheet',
    'content.xml': `<office:document-content><office:automatic-styles><style:style style:name="hidden" style:family="table"><style:table-properties table:display="false"/></style:style></office:automatic-styles><office:body><office:spreadsheet>${tabs
      .map(
        ({ rows, isHidden }, at) =>
          `<table:table table:name="t${at}" table:style-name="${isHidden ? 'hidden' : 'shown'}">${rows}</table:table>`,
      )
      .join('')}</office:spreadsheet></office:body></office:document-content>`,
  });

/** Each tab is `{ rows, isHidden, hiddenRows, merges, chart }`, counting from 0. A chart is `[value, row, column]`. Numbers are shown as `0000`.
 * A cell may be `{ rich }`, a text with styles, or `{ shared }`, the text that a shared formula gave. */
export function xls(tabs, { hasPassword = false } = {}) {
  const words = (...numbers) => Buffer.from(Uint16Array.from(numbers).buffer);
  const record = (id, ...parts) => Buffer.concat([words(id, Buffer.concat(parts).length), ...parts]);
  const text = (value) => Buffer.concat([words(value.length), Buffer.from(`\0${value}`, 'latin1')]);
  function cell(value, row, column) {
    const at = words(row, column, 0);
    if (typeof value === 'number')
      return record(0x203, words(row, column, 1), Buffer.from(Float64Array.of(value).buffer));
    if (value.rich) return record(0xd6, at, text(value.rich), words(1, 2, 0));
    if (!value.shared) return record(0x204, at, text(value));
    return Buffer.concat([
      record(0x06, at, words(0, 0, 0, 0xffff, 8, 0, 0, 5), Buffer.of(1), words(row, column)),
      record(0x4bc, words(row, row, column * 0x101, 0x100, 0)),
      record(0x207, text(value.shared)),
    ]);
  }
  const bodies = tabs.map(({ rows, hiddenRows = [], merges = [], chart }) =>
    Buffer.concat([
      record(0x809, words(0x600, 0x10)),
      ...hiddenRows.map((row) => record(0x208, words(row, 0, 0, 0, 0, 0, 0x20, 0))),
      ...rows.flatMap((cells, row) => cells.map((value, column) => cell(value, row, column))),
      ...(chart ? [record(0x809, words(0x600, 0x20)), cell(...chart), record(0x0a)] : []),
      record(0xe5, words(merges.length, ...merges.flat())),
      record(0x0a),
    ]),
  );
  const globals = (start) =>
    Buffer.concat([
      record(0x809, words(0x600, 5)),
      ...(hasPassword ? [record(0x2f, words(0, 1, 1))] : []),
      record(0x41e, words(170), text('0000')),
      record(0xe0, words(0, 0)),
      record(0xe0, words(0, 170)),
      ...tabs.map(({ isHidden }, at) =>
        record(
          0x85,
          words(start + Buffer.concat(bodies.slice(0, at)).length, 0, isHidden ? 1 : 0),
          Buffer.from(`\x01\0${at}`),
        ),
      ),
      record(0x0a),
    ]);
  const container = CFB.utils.cfb_new();
  CFB.utils.cfb_add(container, 'Workbook', Buffer.concat([globals(globals(0).length), ...bodies], 5000));
  return Buffer.from(CFB.write(container, { type: 'buffer' }));
}
