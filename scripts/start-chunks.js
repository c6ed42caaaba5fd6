// esbuild makes a chunk for each set of lazy entry points that share code: about ninety for one command,
// and Node takes half a millisecond for each. If every entry point imports all that a start needs, that is one chunk.
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { root } from './install.js';

/** What each start loads, and the folders that are never used without it. */
const STARTS = [
  {
    files: ['src/cli/run.ts', 'src/engine/connect.ts', 'src/features/search/search.ts'],
    usedBy: /^src\/(main|cli|tui|present|features|engine|files|store)\b/,
  },
  { files: ['src/tui/start.tsx', 'src/tui/screens/search/search.tsx'], usedBy: /^src\/tui\// },
];

/** `inputs` is from the metafile of a build without this plugin. */
export function startChunks(inputs) {
  const starts = STARTS.map((start) => ({ ...start, members: importedBy(start.files, inputs) }));
  const importsOf = ({ files }) =>
    files.map((file) => `import ${JSON.stringify(join(root, file))};`).join('');
  const startOf = (path) => starts.find(({ members }) => members.has(relative(root, path)));
  return {
    name: 'start-chunks',
    setup(build) {
      build.onLoad({ filter: /\.tsx?$/, namespace: 'file' }, ({ path }) => {
        const file = relative(root, path);
        const needed = starts.filter(({ usedBy, members }) => usedBy.test(file) && !members.has(file));
        const contents = needed.map(importsOf).join('') + readFileSync(path, 'utf8');
        return { contents, loader: path.endsWith('x') ? 'tsx' : 'ts' };
      });
      // A lazy import of a member would make it an entry point, with a chunk of its own.
      build.onResolve({ filter: /^\./, namespace: 'file' }, async ({ path, kind, resolveDir }) => {
        if (kind !== 'dynamic-import') return undefined;
        const found = await build.resolve(path, { resolveDir, kind: 'import-statement' });
        return startOf(found.path) && { path: relative(root, found.path), namespace: 'member' };
      });
      build.onLoad({ filter: /./, namespace: 'member' }, ({ path }) => ({
        contents: `${importsOf(startOf(join(root, path)))}export * from ${JSON.stringify(join(root, path))};`,
        resolveDir: root,
      }));
    },
  };
}

/** The source files that these load at once, themselves included. */
function importedBy(files, inputs) {
  const found = new Set(files);
  for (const file of found) {
    for (const { path, kind } of inputs[file].imports)
      if (kind === 'import-statement' && path.startsWith('src/')) found.add(path);
  }
  return found;
}
