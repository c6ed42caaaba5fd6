// Bundles every dependency into dist, so that the package installs offline and starts quickly.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from './install.js';
import { startChunks } from './start-chunks.js';
import { trimLibraries } from './trim/plugin.js';

const outdir = join(root, 'dist/app');

const options = {
  absWorkingDir: root,
  entryPoints: { process: 'src/process.ts', sdk: 'src/sdk/index.ts' },
  outdir,
  write: false,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  minifySyntax: true,
  minifyWhitespace: true,
  // Node prints the line that threw an uncaught error.
  lineLimit: 120,
  // V8 builds the character sets of a /v literal while it reads the file, even if that code never runs.
  supported: { 'regexp-set-notation': false },
  metafile: true,
  legalComments: 'none',
  define: {
    // Development React leaks memory in long sessions.
    'process.env.NODE_ENV': '"production"',
  },
  // Its `module` entry is the browser's, which fetches the WASM instead of reading it.
  alias: { 'mediainfo.js': './node_modules/mediainfo.js/dist/esm/index.js' },
  external: ['react-devtools-core'],
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
};
// Only the imports between our own files are needed from this one.
const { inputs } = (await build({ ...options, plugins: [], alias: {}, packages: 'external' })).metafile;
const { metafile, outputFiles } = await build({
  ...options,
  plugins: [trimLibraries(), startChunks(inputs)],
});

// What trim/any-ascii.js loads.
const letters = await build({
  absWorkingDir: root,
  entryPoints: ['any-ascii'],
  outfile: join(outdir, 'any-ascii.cjs'),
  write: false,
  bundle: true,
  platform: 'node',
  metafile: true,
});

rmSync(outdir, { recursive: true, force: true });
mkdirSync(outdir, { recursive: true });
for (const file of [...outputFiles, ...letters.outputFiles]) writeFileSync(file.path, file.contents);
// mediainfo.js looks for it one folder above its own code.
copyFileSync(
  join(root, 'node_modules/mediainfo.js/dist/MediaInfoModule.wasm'),
  join(root, 'dist/MediaInfoModule.wasm'),
);
writeFileSync(
  join(root, 'dist/THIRD-PARTY-LICENSES.txt'),
  licensesOf(Object.keys({ ...metafile.inputs, ...letters.metafile.inputs })),
);

if (process.argv.includes('--types')) {
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '-p', join(root, 'scripts/tsconfig.types.json')], {
    stdio: 'inherit',
  });
}

function licensesOf(inputs) {
  const folders = new Set(inputs.map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]));
  return [...folders]
    .filter(Boolean)
    .sort()
    .map((folder) => {
      const {
        name,
        version,
        licenses,
        license = licenses?.[0].type,
      } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
      const file = readdirSync(join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
      return `== ${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), 'utf8') : ''}`;
    })
    .join('\n');
}
