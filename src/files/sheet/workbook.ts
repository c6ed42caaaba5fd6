import { crc32, deflateRawSync } from 'node:zlib';
import { guardCell } from './guard.js';
import { columnLetter, type Grid } from './sheet.js';

const OPEN_XML = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${OPEN_XML}/spreadsheetml/2006/main"`;
const RELATIONS = `${OPEN_XML}/officeDocument/2006/relationships`;
const CONTENT = 'application/vnd.openxmlformats-';

/** The smallest xlsx there is: one tab, every cell text. */
export function workbookOf(grid: Grid): Buffer {
  const relation = (type: string, target: string): string =>
    `<Relationships xmlns="${OPEN_XML}/package/2006/relationships"><Relationship Id="rId1" Type="${RELATIONS}/${type}" Target="${target}"/></Relationships>`;
  const part = (name: string, type: string): string =>
    `<Override PartName="/xl/${name}.xml" ContentType="${CONTENT}officedocument.spreadsheetml.${type}+xml"/>`;
  return zipOf({
    '[Content_Types].xml': `<Types xmlns="${OPEN_XML}/package/2006/content-types"><Default Extension="rels" ContentType="${CONTENT}package.relationships+xml"/>${part('workbook', 'sheet.main')}${part('worksheets/sheet1', 'worksheet')}</Types>`,
    '_rels/.rels': relation('officeDocument', 'xl/workbook.xml'),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets><sheet name="bbx" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relation('worksheet', 'worksheets/sheet1.xml'),
    'xl/worksheets/sheet1.xml': `<worksheet ${MAIN}><sheetData>${grid.map(rowXml).join('')}</sheetData></worksheet>`,
  });
}

function rowXml(cells: string[], index: number): string {
  const xml = cells.map((cell, at) => {
    // A text cell needs no guard, but an apostrophe of its own must not be read as one.
    const text = (cell.startsWith("'") ? guardCell(cell) : cell).replace(
      /[&<>]/g,
      (mark) => `&#${mark.charCodeAt(0)};`,
    );
    return (
      text &&
      `<c r="${columnLetter(at)}${index + 1}" t="inlineStr"><is><t xml:space="preserve">${text}</t></is></c>`
    );
  });
  return `<row r="${index + 1}">${xml.join('')}</row>`;
}

function zipOf(files: Record<string, string>): Buffer {
  const entries: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const [path, xml] of Object.entries(files)) {
    const name = Buffer.from(path);
    const data = Buffer.from(`<?xml version="1.0" encoding="UTF-8"?>${xml}`);
    const packed = deflateRawSync(data);
    // Version 2.0, no flags, deflated, dated 1980-01-01.
    const facts = Buffer.concat([
      words(2, 20, 0, 8, 0, 33),
      words(4, crc32(data), packed.length, data.length),
      words(2, name.length, 0),
    ]);
    const entry = Buffer.concat([words(4, 0x04034b50), facts, name, packed]);
    directory.push(
      Buffer.concat([
        words(4, 0x02014b50),
        words(2, 20),
        facts,
        words(2, 0, 0, 0),
        words(4, 0, offset),
        name,
      ]),
    );
    entries.push(entry);
    offset += entry.length;
  }
  const listing = Buffer.concat(directory);
  const end = [
    words(4, 0x06054b50),
    words(2, 0, 0, entries.length, entries.length),
    words(4, listing.length, offset),
    words(2, 0),
  ];
  return Buffer.concat([...entries, listing, ...end]);
}

function words(size: number, ...values: number[]): Buffer {
  const bytes = Buffer.alloc(size * values.length);
  values.forEach((value, at) => bytes.writeUIntLE(value, at * size, size));
  return bytes;
}
