// npm run package -- [--with-node] [FOLDER]. Builds bbx_VERSION_ARCHITECTURE.deb from dist, in the project's root unless told otherwise.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import wrap from 'wrap-ansi';
import { ROOT_COMMAND } from '../../src/cli/commands/table.js';
import { fishScript } from '../../src/cli/completion/fish.js';
import { bashScript, zshScript } from '../../src/cli/completion/posix.js';
import { completionTable } from '../../src/cli/completion/table.js';
import { DEFAULT_LOCALE } from '../../src/domain/locale.js';
import { PROGRAMS } from '../../src/files/programs/program.js';
import { wordsFor } from '../../src/present/i18n.js';
import { launcher } from './launcher.js';
import { manPages } from './man.js';
import { OWN_NODE_PATH, ownNode } from './own-node.js';
import { units } from './units.js';
import manifest from '../../package.json' with { type: 'json' };

/** Contents by path. */
type Files = Record<string, string | Buffer>;

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const {
  DEBFULLNAME = 'bbx maintainers',
  DEBEMAIL = 'maintainers@bbx.invalid',
  SOURCE_DATE_EPOCH,
} = process.env;
const MAINTAINER = `${DEBFULLNAME} <${DEBEMAIL}>`;
const DATE = SOURCE_DATE_EPOCH ? new Date(Number(SOURCE_DATE_EPOCH) * 1000) : new Date();
const NODE = manifest.engines.node.replace('>=', '');
const english = wordsFor('en-US');
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'with-node': { type: 'boolean' } },
});
const node = values['with-node'] ? ownNode() : undefined;
const architecture = node?.architecture ?? 'all';

const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [join(folder, path), content]));

function filesIn(folder: string, ...paths: string[]): Files {
  const all = paths.flatMap((path) =>
    statSync(join(folder, path)).isFile()
      ? path
      : readdirSync(join(folder, path), { recursive: true, encoding: 'utf8' }).map((name) =>
          join(path, name),
        ),
  );
  return Object.fromEntries(
    all
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path, readFileSync(join(folder, path))]),
  );
}

const gzipped = (text: string): Buffer => gzipSync(text, { level: 9 });

function manFolder(locale: 'en-US' | 'pt-BR'): Files {
  const pages = Object.entries(manPages(wordsFor(locale), DATE));
  return Object.fromEntries(pages.map(([name, page]) => [`man1/${name}.1.gz`, gzipped(page)]));
}

function payload(): Files {
  const completions = completionTable(ROOT_COMMAND, wordsFor(DEFAULT_LOCALE));
  const { name, version, type, license } = manifest;
  return {
    'usr/bin/bbx': launcher('/usr/share/bbx/bin/bbx.js', NODE, node && `/${OWN_NODE_PATH}`),
    ...node?.files,
    ...under('lib/systemd/system', units(english)),
    ...under('usr/share', {
      ...under('bbx', filesIn(ROOT, 'bin', 'dist/app', 'dist/MediaInfoModule.wasm', 'locales')),
      'bbx/package.json': `${JSON.stringify({ name, version, type, license })}\n`,
      ...under(
        'doc/bbx',
        filesIn(ROOT, 'README.md', 'README.pt-BR.md', 'CHANGELOG.md', 'CONTRIBUTING.md', 'docs'),
      ),
      ...under('doc/bbx', filesIn(join(ROOT, 'dist'), 'THIRD-PARTY-LICENSES.txt')),
      ...under('doc/bbx', filesIn(join(ROOT, 'scripts/debian'), 'copyright')),
      'doc/bbx/changelog.gz': gzipped(
        `bbx (${version}) unstable; urgency=medium\n\n  * Release ${version}.\n\n -- ${MAINTAINER}  ${DATE.toUTCString().replace('GMT', '+0000')}\n`,
      ),
      ...under('man', manFolder('en-US')),
      ...under('man/pt_BR', manFolder('pt-BR')),
      'bash-completion/completions/bbx': bashScript(completions),
      'zsh/vendor-completions/_bbx': zshScript(completions),
      'fish/vendor_completions.d/bbx.fish': fishScript(completions),
    }),
  };
}

/** Node is only recommended: as a dependency, it would refuse a newer one that an admin has put in /usr/local. */
function control(files: Files): Files {
  const { t } = english;
  const entries = Object.entries(files);
  const kilobytes = entries.reduce(
    (sum, [, content]) => sum + Math.ceil(Buffer.byteLength(content) / 1024),
    0,
  );
  const recommended = [...(node ? [] : [`nodejs (>= ${NODE})`]), PROGRAMS.exiftool];
  const aboutNode = node
    ? t('package.own_node', { version: process.versions.node })
    : t('package.node', { needed: NODE });
  const description = wrap(`${t('package.about')}\n.\n${aboutNode}`, 76);
  return {
    ...filesIn(join(ROOT, 'scripts/debian'), 'DEBIAN'),
    'DEBIAN/md5sums': entries
      .map(([path, content]) => `${createHash('md5').update(content).digest('hex')}  ${path}\n`)
      .join(''),
    'DEBIAN/control': `Package: bbx
Version: ${manifest.version}
Architecture: ${architecture}
Maintainer: ${MAINTAINER}
Installed-Size: ${kilobytes}
${node ? `Depends: ${node.depends}\n` : ''}Recommends: ${recommended.join(', ')}
Suggests: ${[...new Set(Object.values(PROGRAMS))].filter((name) => !recommended.includes(name)).join(', ')}
Section: net
Priority: optional
Description: ${t('package.summary')}
${description.replace(/^/gm, ' ')}
`,
  };
}

const files = payload();
const tree = mkdtempSync(join(tmpdir(), 'bbx-deb-'));
const deb = join(positionals[0] ?? ROOT, `bbx_${manifest.version}_${architecture}.deb`);
process.umask(0o022);
try {
  for (const [path, content] of Object.entries(under(join(tree, 'bbx'), { ...files, ...control(files) }))) {
    mkdirSync(dirname(path), { recursive: true });
    const isProgram = content.slice(0, 3).toString() === '#!/' || path.endsWith(OWN_NODE_PATH);
    writeFileSync(path, content, { mode: isProgram ? 0o755 : 0o644 });
  }
  execFileSync('dpkg-deb', ['--build', '--root-owner-group', '-Zxz', join(tree, 'bbx'), deb], {
    stdio: 'inherit',
  });
} finally {
  rmSync(tree, { recursive: true, force: true });
}
