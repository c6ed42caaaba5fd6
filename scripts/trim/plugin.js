// Keeps out of bbx's start the parts of its libraries that it never uses, or seldom does.
// A rule that no longer applies fails the build, and a part left out throws if it is ever reached.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/** An import of `path` by the package `by` gets the file `use`. */
const SUBSTITUTES = [
  // bbx gives conf neither a schema nor migrations.
  { by: 'conf', path: 'ajv/dist/2020.js', use: 'left-out.cjs' },
  { by: 'conf', path: 'ajv-formats', use: 'left-out.cjs' },
  { by: 'conf', path: 'semver', use: 'left-out.cjs' },
  // bbx speaks HTTP/1.1, frames its own forms, and refuses SOCKS.
  { by: 'bbx', path: 'undici', use: 'undici.js' },
  { by: 'undici', path: './client-h2.js', use: 'left-out.cjs' },
  { by: 'undici', path: '../web/fetch/body.js', use: 'left-out.cjs' },
  { by: 'undici', path: './socks5-proxy-agent', use: 'left-out.cjs' },
  // Their Unicode tables take longer to build than Node takes to start.
  ...['bbx', 'ink', 'widest-line', 'cli-truncate'].map((by) => ({
    by,
    path: 'string-width',
    use: 'string-width.js',
  })),
];

/** Libraries of one function, which only long lines need: they run at its first call, not at the start. */
const DEFERRED = [
  { by: 'bbx', path: 'wrap-ansi' },
  { by: 'ink', path: 'wrap-ansi' },
  { by: 'ink', path: 'slice-ansi' },
  { by: 'ink', path: 'cli-truncate' },
];

/** In the library file whose path ends in the pattern `file`, each `text` becomes `use`. */
const EDITS = [
  // Yoga would load all of Node's fetch to decode a data: address. It can also do that by itself.
  { file: 'yoga-wasm-base64-esm.js', text: 'typeof fetch', use: '"undefined"' },
  // Ink splits every line into graphemes and compares the styles of every two cells, on every frame.
  {
    file: 'ansi-tokenize.build.tokenize.js',
    text: 'const segmenter = new Intl.Segmenter(undefined, { granularity: "grapheme" });',
    use: `import { graphemes } from ${JSON.stringify(here('graphemes.js'))}; const segmenter = graphemes();`,
  },
  {
    file: 'ansi-tokenize.build.diff.js',
    text: 'function diffAnsiCodes(from, to) {',
    use: `function diffAnsiCodes(from, to) {
      if (from.length === to.length && from.every(({ code }, at) => code === to[at].code)) return [];`,
  },
];

export function trimLibraries() {
  return {
    name: 'trim-libraries',
    setup(build) {
      const unused = new Set([...SUBSTITUTES, ...DEFERRED, ...EDITS]);
      for (const rule of [...SUBSTITUTES, ...DEFERRED]) {
        build.onResolve({ filter: new RegExp(`^${rule.path}$`), namespace: 'file' }, (asked) => {
          if (packageOf(asked.importer) !== rule.by) return undefined;
          unused.delete(rule);
          if (rule.use) return { path: here(rule.use) };
          return { path: `${rule.by}/${rule.path}`, namespace: 'deferred', pluginData: asked };
        });
      }
      // esbuild runs a required module at the call, and an imported one at the start.
      build.onLoad({ filter: /./, namespace: 'deferred' }, ({ pluginData: { path, resolveDir } }) => ({
        contents: `export default (...values) => require('${path}').default(...values);`,
        resolveDir,
      }));
      for (const rule of EDITS) {
        build.onLoad({ filter: new RegExp(`${rule.file}$`) }, ({ path }) => {
          const pieces = readFileSync(path, 'utf8').split(rule.text);
          if (pieces.length > 1) unused.delete(rule);
          return { contents: pieces.join(rule.use) };
        });
      }
      build.onEnd(() => ({
        errors: [...unused].map((rule) => ({ text: `This rule no longer applies: ${JSON.stringify(rule)}` })),
      }));
    },
  };
}

/** The substitutes belong to none, so they get the real library. */
function packageOf(file) {
  if (file.startsWith(here('.'))) return undefined;
  return /.*node_modules[\\/]([^\\/]+)/.exec(file)?.[1] ?? 'bbx';
}
