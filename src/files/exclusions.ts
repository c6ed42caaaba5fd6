import { relative } from 'node:path';
import picomatch from 'picomatch';
import { Failure } from '../domain/failure.js';

const LONGEST_GLOB = 1000;

/**
 * Whether a path under `root` is left out. As in .gitignore, a glob without a slash matches any name on the way;
 * one with a slash matches from `root`, or from where the user stands. Case and the encoding of accents do not matter.
 */
export function exclusions(globs: string[]): (root: string, path: string) => boolean {
  const matchers = globs.map((value) => {
    const glob = value.normalize('NFC').replace(/\/+$/, '');
    if (glob === '' || glob.length > LONGEST_GLOB) throw new Failure('bad_glob', { value });
    const pattern = glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`;
    const matches = picomatch([pattern, `${pattern}/**`], { dot: true, nocase: true, nonegate: true });
    return (below: string, path: string): boolean =>
      matches(below) || (glob.includes('/') && matches(path.replace(/^\.?\//, '')));
  });
  return (root, path) =>
    matchers.some((matches) => matches(relative(root, path).normalize('NFC'), path.normalize('NFC')));
}
