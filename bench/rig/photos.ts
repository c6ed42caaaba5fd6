import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rig } from './rig.js';

const PER_FOLDER = 1000;
const CAMERA_TAGS = [
  ...['Make=Camera', 'Model=Model 1', 'Software=1.0', 'Orientation=6', 'ColorSpace=1', 'SerialNumber=1234'],
  ...['ExposureTime=0.004', 'FNumber=1.8', 'ISO=100', 'FocalLength=4.2', 'Flash=16', 'WhiteBalance=0'],
  ...['AllDates=2019:04:03 10:00:00', 'OffsetTimeOriginal=-03:00', 'ThumbnailImage<=thumbnail.jpg'],
  ...['GPSLatitude=22.5', 'GPSLatitudeRef=S', 'GPSLongitude=47', 'GPSLongitudeRef=W', 'GPSAltitude=600'],
];

type Tag = [id: number, type: number, count: number, value: Buffer];

/**
 * Small JPEGs with a camera's EXIF, no two alike. One in four has a position, and one in ten a caption in XMP.
 * Many share a size, so they must be read to be told apart.
 */
export function writePhotos(folder: string, count: number): void {
  for (let index = 0; index < count; index++) {
    const album = join(folder, `album-${Math.floor(index / PER_FOLDER)}`);
    if (index % PER_FOLDER === 0) mkdirSync(album);
    const xmp = `http://ns.adobe.com/xap/1.0/\0<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:description><rdf:Alt><rdf:li xml:lang="x-default">Roda ${index}</rdf:li></rdf:Alt></dc:description></rdf:Description></rdf:RDF></x:xmpmeta>`;
    const photo = Buffer.concat([
      numbers(2, 0xffd8),
      segment(0xffe1, Buffer.concat([Buffer.from('Exif\0\0'), exif(index % 4 === 0)])),
      ...(index % 10 === 0 ? [segment(0xffe1, Buffer.from(xmp))] : []),
      segment(0xffda, Buffer.alloc(10)),
      Buffer.alloc(1000 + (index % 1000), String(index).padStart(8)),
      numbers(2, 0xffd9),
    ]);
    writeFileSync(join(album, `DSC_${index}.JPG`), photo);
  }
}

/**
 * Photos of about 3 MB, each with a position. ffmpeg draws the picture, and ExifTool adds a phone's tags and
 * thumbnail. A few bytes at the picture's end tell them apart.
 */
export async function writeCameraPhotos(
  rig: Rig,
  count: number,
): Promise<{ folder: string; paths: string[] }> {
  const work = rig.folder();
  const draw = (size: string, name: string): Promise<unknown> => {
    const source = ['-f', 'lavfi', '-i', `testsrc2=s=${size},noise=alls=12:allf=u`];
    return rig.run({
      argv: ['ffmpeg', '-v', 'error', ...source, '-frames:v', '1', '-q:v', '2', name],
      cwd: work,
    });
  };
  await draw('4000x3000', 'photo.jpg');
  await draw('160x120', 'thumbnail.jpg');
  await rig.run({ argv: ['exiftool', '-n', ...CAMERA_TAGS.map((tag) => `-${tag}`), 'photo.jpg'], cwd: work });
  const photo = readFileSync(join(work, 'photo.jpg'));
  const folder = rig.folder();
  const paths = Array.from({ length: count }, (_, index) => join(folder, `IMG_${index}.jpg`));
  paths.forEach((path, index) => {
    photo.write(String(index).padStart(6), photo.length - 10);
    writeFileSync(path, photo, { flush: true });
  });
  return { folder, paths };
}

function exif(hasPosition: boolean): Buffer {
  const text = (id: number, value: string): Tag => [id, 2, value.length + 1, Buffer.from(`${value}\0`)];
  const ratios = (id: number, ...values: number[]): Tag => [id, 5, values.length / 2, numbers(4, ...values)];
  const pointer = (id: number, directory: number): Tag => [id, 4, 1, numbers(4, 8 + directory * 300)];
  const directories = [
    [
      text(0x10f, 'Camera'),
      text(0x110, 'Model 1'),
      pointer(0x8769, 1),
      ...(hasPosition ? [pointer(0x8825, 2)] : []),
    ],
    [
      ratios(0x829a, 1, 250),
      ratios(0x829d, 28, 10),
      text(0x9003, '2019:04:03 10:00:00'),
      ratios(0x920a, 35, 1),
    ],
    hasPosition
      ? [text(1, 'S'), ratios(2, 22, 1, 30, 1, 0, 1), text(3, 'W'), ratios(4, 47, 1, 0, 1, 0, 1)]
      : [],
  ];
  const tiff = Buffer.concat([Buffer.from('MM\0*'), numbers(4, 8)], 908);
  directories.forEach((tags, index) => {
    const start = 8 + index * 300;
    let free = start + 100;
    tiff.writeUInt16BE(tags.length, start);
    tags.forEach(([id, type, count, value], at) => {
      const entry = [numbers(2, id, type), numbers(4, count), value.length > 4 ? numbers(4, free) : value];
      Buffer.concat(entry).copy(tiff, start + 2 + at * 12);
      free += value.copy(tiff, free);
    });
  });
  return tiff;
}

function segment(marker: number, body: Buffer): Buffer {
  return Buffer.concat([numbers(2, marker, body.length + 2), body]);
}

function numbers(size: number, ...values: number[]): Buffer {
  const bytes = Buffer.alloc(size * values.length);
  values.forEach((value, at) => bytes.writeUIntBE(value, at * size, size));
  return bytes;
}
