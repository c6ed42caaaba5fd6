// Makes a fresh or updated clone runnable: installs and builds only what is missing or stale.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { installIfNeeded, modifiedAt, root } from './install.js';

installIfNeeded();

const sources = ['src', 'scripts'].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)),
);
const builtAt = modifiedAt('dist/app/process.js');
if ([...sources, 'package.json', 'package-lock.json'].some((path) => modifiedAt(path) >= builtAt)) {
  await import('./build.js');
}
