import { guardCell } from './guard.js';
import { columnLetter, type Grid } from './sheet.js';
import { zip } from './zip.js';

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

function zipOf(parts: Record<string, string>): Buffer {
  const declaration = '<?xml version="1.0" encoding="UTF-8"?>';
  return zip(new Map(Object.entries(parts).map(([name, xml]) => [name, Buffer.from(declaration + xml)])));
}
