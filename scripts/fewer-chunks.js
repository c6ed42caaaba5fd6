// esbuild makes a chunk for each set of `import()` targets that share a module, so a start would load some
// seventy tiny files. Having each target import what is already running by then makes those sets alike.
import { join, relative, sep } from 'node:path';

const COMMON = ['main.ts', 'usecases/connection.ts', 'usecases/search.ts'];
const SCREENS = [...COMMON, 'tui/start.tsx'];

export function fewerChunks(source) {
  const folderOf = (file) => relative(source, file).split(sep)[0];
  return {
    name: 'fewer-chunks',
    setup(build) {
      build.onResolve({ filter: /^\./ }, async ({ kind, path, importer, resolveDir }) => {
        // The SDK is also published by itself, and must not bring the rest along.
        if (kind !== 'dynamic-import' || ['..', 'sdk'].includes(folderOf(importer))) return undefined;
        const target = await build.resolve(path, { kind: 'import-statement', resolveDir });
        return target.errors.length > 0 ? target : { path: relative(source, target.path), namespace: 'lazy' };
      });
      build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => {
        const quoted = (file) => JSON.stringify(join(source, file));
        const running = folderOf(join(source, path)) === 'tui' ? SCREENS : COMMON;
        const imports = running.map((file) => `import ${quoted(file)};`).join('');
        return { contents: `${imports}export * from ${quoted(path)};`, resolveDir: source };
      });
    },
  };
}
