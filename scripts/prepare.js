// npm runs this before packing and when installing from git.
import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { installIfNeeded, root } from './install.js';

/**
 * `npm install --global git+…` links the global package to its temporary clone, then unpacks through
 * that link and deletes the clone. An empty folder in the link's place receives the files instead.
 */
function replaceLinkToTemporaryClone() {
  const prefix = process.env.npm_config_global_prefix ?? process.env.npm_config_prefix;
  if (!prefix || !/[\\/]git-clone[^\\/]*[\\/]?$/.test(root)) return;
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'bbx');
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (realpathSync(installed) !== realpathSync(root)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

installIfNeeded();
execFileSync(process.execPath, [join(root, 'scripts/build.js'), '--types'], {
  stdio: ['ignore', process.stderr, process.stderr],
});
replaceLinkToTemporaryClone();
