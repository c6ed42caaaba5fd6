/** A document that names a person may speak of another file: a sheet in one of its rows, a transcript by its own name. */
import { basename, dirname, extname, posix } from 'node:path';
import { groupBy } from '../../domain/lists.js';
import { isPictureOrRecording, typeByName } from '../../files/media-type.js';
import { nameKey } from '../../files/safe-name.js';

/** One file of an item. `path` is absolute where this computer uploaded it, and otherwise only a name. */
export interface Placed {
  smid: string;
  path: string;
}

/** `roda.pt-BR.srt` and `roda.mp4.txt` go with `roda.mp4`. */
const INNER_ENDING = /\.(?:[a-z]{2,3}(?:[-_][a-z]{2,4})?|[a-z]\w{2,3})$/i;

export class FileIndex {
  readonly #byStem: Map<string, Placed[]>;

  constructor(files: Placed[]) {
    this.#byStem = groupBy(files, ({ path }) => stemOf(path));
  }

  /** The items of the files that a row lists. More than one for a cell means that its name does not tell which. */
  inRow(cells: string[], sheet: string): string[][] {
    return cells.map((cell) => {
      const ending = nameKey(posix.join('/', cell.trim().replaceAll('\\', '/')));
      const hasExtension = typeByName(ending) !== undefined;
      const named = (this.#byStem.get(hasExtension ? stemOf(ending) : basename(ending)) ?? []).filter(
        // A bare number or word is too common to be taken for a file's name.
        ({ path }) => (hasExtension ? nameKey(basename(path)) === basename(ending) : /\p{L}.*\d/u.test(cell)),
      );
      const folder = nameKey(dirname(sheet));
      return smidsOfFirst(named, [
        (path) => path === folder + ending,
        (path) => path.startsWith(`${folder}/`) && path.endsWith(ending),
        (path) => path.endsWith(ending),
        () => true,
      ]);
    });
  }

  /** The items of the pictures and recordings that have this document's name, in its folder or in an unknown one. */
  beside(document: string): string[] {
    const stems = new Set([stemOf(document), stemOf(document).replace(INNER_ENDING, '')]);
    const named = [...stems].flatMap((stem) => this.#byStem.get(stem) ?? []);
    return smidsOfFirst(
      named.filter(({ path }) => isPictureOrRecording(path)),
      [
        (path) => dirname(path) === nameKey(dirname(document)),
        (path) => typeByName(path) !== 'imagem' || [path, document].some((each) => !each.startsWith('/')),
      ],
    );
  }
}

function stemOf(path: string): string {
  return nameKey(basename(path, extname(path)));
}

/** By the first test that any file passes. */
function smidsOfFirst(files: Placed[], tests: ((path: string) => boolean)[]): string[] {
  const passed = tests.map((test) => files.filter(({ path }) => test(nameKey(path))));
  return [...new Set(passed.find(({ length }) => length > 0)?.map(({ smid }) => smid))];
}
