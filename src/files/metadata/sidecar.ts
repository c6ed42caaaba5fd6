/** What a sidecar says of the file beside it. */
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { isList, isObject, type JsonObject, parseJson, textOf } from '../../domain/json.js';
import { stampOf } from '../blocks.js';
import { readEmbedded } from '../embedded.js';
import type { Sidecar } from '../sidecars.js';
import { decodeText } from '../text.js';
import { combined, type Facts, localDay, meaningful, positionAt } from './facts.js';

const MAX_SIDECAR_BYTES = 10_000_000;

/** The last Picasa file, since it serves a whole folder. */
let picasa: { id: string; sections: Map<string, Facts> } | undefined;

/** One that cannot be read may have said "hidden", so it hides its file. */
export async function readSidecar(sidecar: Sidecar, subject: string): Promise<Facts> {
  return factsOf(sidecar, subject).catch(() => ({ isUnread: true, isHidden: true }));
}

async function factsOf({ name, location }: Sidecar, subject: string): Promise<Facts> {
  const stats = statSync(location);
  if (!stats.isFile() || stats.size === 0) return {};
  if (stats.size > MAX_SIDECAR_BYTES) throw new RangeError(name);
  if (/\.ini$/i.test(name)) {
    const id = `${location.toString()}:${stampOf(stats)}`;
    if (picasa?.id !== id) picasa = { id, sections: fromPicasa(await decodeText(await readFile(location))) };
    return picasa.sections.get(subject.normalize('NFC').toLowerCase()) ?? picasa.sections.get('/') ?? {};
  }
  if (/\.json$/i.test(name)) {
    const json = parseJson(await decodeText(await readFile(location)));
    if (!isObject(json)) throw new SyntaxError(name);
    return fromTakeout(json);
  }
  const own = await readEmbedded(location, name);
  if (!/\.xmp$/i.test(name)) return own;
  const { readXmp } = await import('./picture.js');
  return combined([readXmp(Buffer.from(await decodeText(await readFile(location)))), own]);
}

/** Its `title` is only the file's name. */
function fromTakeout(json: JsonObject): Facts {
  const { description, photoTakenTime, people, geoData, geoDataExif } = json;
  const taken = isObject(photoTakenTime) ? Number(photoTakenTime.timestamp) * 1000 : NaN;
  const position = combined(
    [geoData, geoDataExif]
      .filter(isObject)
      .map(({ latitude, longitude }) => positionAt(Number(latitude), Number(longitude))),
  );
  return combined([
    {
      description: meaningful(textOf(description)),
      takenAt: localDay(taken, position),
      people: (isList(people) ? people : []).flatMap((each) => (isObject(each) && textOf(each.name)) || []),
      isHidden: [json.archived, json.trashed, json.inLockedFolder].includes(true),
    },
    position,
  ]);
}

function fromPicasa(text: string): Map<string, Facts> {
  const sections = text.split(/^\[(?=.*\]\s*$)/m).map((section) => {
    const [heading = '', ...lines] = section.split(/\r?\n/);
    const pairs = lines.map((line) => /^([^=]+)=(.*)$/.exec(line.trim()) ?? []);
    const values = new Map(pairs.map(([, key = '', value = '']) => [key.toLowerCase(), value]));
    return { name: heading.trim().slice(0, -1).normalize('NFC').toLowerCase(), values };
  });
  const people = sections
    .filter(({ name }) => name === 'contacts2')
    .flatMap(({ values }) => [...values.values()].map((contact) => contact.split(';')[0] ?? ''));
  const isFolderHidden = sections.some(
    ({ name, values }) => name === 'picasa' && /^hidden folders$/i.test(values.get('p2category') ?? ''),
  );
  const facts = new Map<string, Facts>([['/', { isHidden: isFolderHidden }]]);
  for (const { name, values } of sections) {
    const [latitude, longitude] = values.get('geotag')?.split(',').map(Number) ?? [];
    const own: Facts = {
      description: meaningful(values.get('caption')),
      tags: values.get('keywords')?.split(','),
      people,
      isHidden: isFolderHidden || values.get('hidden') === 'yes',
    };
    facts.set(name, combined([own, positionAt(latitude, longitude), facts.get(name) ?? {}]));
  }
  return facts;
}
