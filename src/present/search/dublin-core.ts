/** Records for another system, as OAI-PMH's `oai_dc`. */
import mime from 'mime';
import type { Saber } from '../../domain/saber.js';

const DCMI_TYPES: Record<Saber['type'], string | undefined> = {
  imagem: 'StillImage',
  video: 'MovingImage',
  audio: 'Sound',
  arquivo: undefined,
  artigo: 'Text',
};
const NAMESPACES = [
  'xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/"',
  'xmlns:dc="http://purl.org/dc/elements/1.1/"',
  'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"',
  'xsi:schemaLocation="http://www.openarchives.org/OAI/2.0/oai_dc/ http://www.openarchives.org/OAI/2.0/oai_dc.xsd"',
].join(' ');
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

export const DUBLIN_CORE_START = '<?xml version="1.0" encoding="UTF-8"?>\n<records>\n';
export const DUBLIN_CORE_END = '</records>\n';

/** Each record declares its namespaces, so that it can be taken out alone. Who uploaded it is not its creator. */
export function dublinCoreRecord(item: Saber, link: string): string {
  const elements: Record<string, (string | null | undefined)[]> = {
    title: [item.title],
    creator: [item.author],
    subject: item.tags,
    description: [item.description],
    publisher: [item.publisher],
    contributor: item.contributor,
    date: [item.date],
    type: [DCMI_TYPES[item.type]],
    format: [...new Set(item.content.map(({ name }) => mime.getType(name ?? '')))],
    identifier: [link, item.ref],
    language: [item.language],
    relation: [item.relation],
    coverage: [item.location, item.mocambo],
    rights: [item.rights],
  };
  const lines = Object.entries(elements).flatMap(([name, values]) =>
    values.flatMap((value) => (value?.trim() ? `    <dc:${name}>${xmlText(value)}</dc:${name}>\n` : [])),
  );
  return `  <oai_dc:dc ${NAMESPACES}>\n${lines.join('')}  </oai_dc:dc>\n`;
}

/** XML cannot hold control codes, even escaped. */
function xmlText(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]|[\ufffe\uffff]/gu, '').replace(/[&<>]/g, (sign) => ENTITIES[sign] ?? '');
}
