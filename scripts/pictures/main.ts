// npm run pictures. Runs the built bbx on a pseudo-terminal, and draws what it shows for the README.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writePhotos } from '../../bench/rig/photos.js';
import { userWith } from '../../bench/rig/programs.js';
import { Rig } from '../../bench/rig/rig.js';
import { Terminal } from '../../bench/rig/terminal.js';
import { svgOf } from './svg.js';

/** The made-up photos 0 and 4 carry a position. */
const DISK = {
  'Casa de farinha.jpg': 1,
  'Festa de reis.jpg': 2,
  'Festa de reis_2.jpg': 2,
  'Nascente do rio.jpg': 0,
  'Pedra do terreiro.jpg': 4,
  'Roda de jongo.jpg': 3,
};

const rig = new Rig();
const [photos, cwd] = [rig.folder(), rig.folder()];
writePhotos(photos, 5);
mkdirSync(join(cwd, 'disco'));
for (const [name, index] of Object.entries(DISK))
  copyFileSync(join(photos, 'album-0', `DSC_${index}.JPG`), join(cwd, 'disco', name));
writeFileSync(join(cwd, 'disco', 'Reza.md'), '---\nprivate: true\n---\nTexto fictício.\n');

const bbx = userWith({
  BBX_HOME: rig.folder(),
  BBX_LOCALE: 'en',
  TZ: 'UTC',
});
const terminal = new Terminal(rig, { ...bbx('--demo'), cwd });
await terminal.firstFrame();

async function screenAfter(...keys: string[]): Promise<Buffer> {
  await terminal.settles(2000);
  for (const key of keys) await terminal.bytesFor(key);
  await terminal.settles(2000);
  return terminal.output;
}

const archive = await screenAfter('jjjjj');
const upload = await screenAfter('n', '\r', 'disco', '\r', '\r', '\x13');
rig.close();
writeFileSync(new URL('../../docs/screens.svg', import.meta.url), await svgOf([archive, upload]));
