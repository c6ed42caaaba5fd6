/** Leaves room for a suffix within the 255 bytes that disks allow. */
const MAX_STEM_BYTES = 180;
const MAX_TAG_CHARACTERS = 7;
const FORBIDDEN = /["*/:<>?\\|\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]+/gu;
const DOS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i;
const EXTENSION = /\.[a-z\d]{1,10}$/i;

/** One visible name that FAT, Windows and a shell all take. `fallback` is for a name with nothing usable. */
export function safeName(name: string, fallback: string): string {
  const plain = name.replace(FORBIDDEN, '_').normalize('NFC').trim();
  const extension = EXTENSION.exec(plain)?.[0] ?? '';
  const stem = cleanStem(plain.slice(0, plain.length - extension.length)) || cleanStem(fallback) || '_';
  return (DOS_DEVICE.test(stem) ? `_${stem}` : stem) + extension;
}

/** `foto.jpg`, then `foto-TAG.jpg`, `foto-TAG-2.jpg` and so on; with no tag, `foto-2.jpg`. */
export function* namesLike(name: string, tag = ''): Generator<string, never> {
  const extension = EXTENSION.exec(name)?.[0] ?? '';
  const letters = tag.replace(/\W/g, '').slice(0, MAX_TAG_CHARACTERS);
  const stem = name.slice(0, name.length - extension.length) + (letters && `-${letters}`);
  yield name;
  if (letters) yield stem + extension;
  for (let number = 2; ; number++) yield `${stem}-${number}${extension}`;
}

/** Equal for names that some disk would take for one. */
export function nameKey(name: string): string {
  return name.normalize('NFC').toUpperCase().toLowerCase();
}

function cleanStem(stem: string): string {
  const visible = stem.replace(FORBIDDEN, '_').replace(/^[\s._-]*\.[\s._-]*|^[\s-]+/, '');
  const { read } = new TextEncoder().encodeInto(visible, new Uint8Array(MAX_STEM_BYTES));
  return visible.slice(0, read).replace(/[\s.]+$/, '');
}
