// Keeps out of bbx's start the parts of its libraries that it never uses, or seldom does.
// A rule that no longer applies fails the build, and a part left out throws if it is ever reached.
import { fileURLToPath } from 'node:url';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/** An import of `path` by the package `by` gets the file `use`. */
const SUBSTITUTES = [
  // bbx gives conf neither a schema nor migrations.
  { by: 'conf', path: 'ajv/dist/2020.js', use: 'left-out.cjs' },
  { by: 'conf', path: 'ajv-formats', use: 'left-out.cjs' },
  { by: 'conf', path: 'semver', use: 'left-out.cjs' },
  { by: 'bbx', path: 'any-ascii', use: 'any-ascii.js' },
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

export function trimLibraries() {
  return {
    name: 'trim-libraries',
    setup(build) {
      const unused = new Set([...SUBSTITUTES, ...DEFERRED]);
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
