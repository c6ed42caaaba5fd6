import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

export function modifiedAt(path) {
  return statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Installs the build tools, even from inside `npm install --global`, which would leave them out. */
export function installIfNeeded() {
  const hasTools = modifiedAt('node_modules/esbuild/package.json') > 0;
  if (hasTools && modifiedAt('node_modules/.package-lock.json') >= modifiedAt('package-lock.json')) return;
  execFileSync('npm', ['ci', '--global=false', '--dry-run=false', '--include=dev', '--ignore-scripts'], {
    cwd: root,
    stdio: ['ignore', process.stderr, process.stderr],
    shell: process.platform === 'win32',
  });
}
