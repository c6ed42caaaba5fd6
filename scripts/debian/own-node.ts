// `--with-node`: the Node that runs this script goes into the package.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const OWN_NODE_PATH = 'usr/lib/bbx/node';

export interface OwnNode {
  /** Contents by path. */
  files: Record<string, Buffer>;
  architecture: string;
  depends: string;
}

export function ownNode(): OwnNode {
  const prefix = dirname(dirname(process.execPath));
  const license = ['LICENSE', 'share/doc/nodejs/LICENSE'].map((path) => join(prefix, path)).find(existsSync);
  // Debian's own Node is a small program that needs a dozen other packages, so a copy of it would not run.
  const isWhole = !Object.entries(process.config.variables).some(
    ([name, value]) => name.startsWith('node_shared') && String(value) === 'true',
  );
  if (!isWhole || !license) {
    throw new Error(
      `${process.execPath} cannot go into a package: it ${isWhole ? 'came without its LICENSE' : 'needs other packages'}.\n` +
        'Build with a Node from nodejs.org.',
    );
  }

  const architecture = execFileSync('dpkg', ['--print-architecture'], { encoding: 'utf8' }).trim();
  const { header } = process.report.getReport() as { header: { glibcVersionCompiler: string } };
  const libraries = [`libc6 (>= ${header.glibcVersionCompiler})`, 'libgcc-s1', 'libstdc++6'];
  const program = readFileSync(process.execPath);
  if (program.includes('libatomic.so.1')) libraries.push('libatomic1');
  return {
    files: { [OWN_NODE_PATH]: program, 'usr/share/doc/bbx/NODE-LICENSE.txt': readFileSync(license) },
    architecture,
    depends: libraries.join(', '),
  };
}
