/** A `.picasa.ini` describes a whole folder. A file's own part is its section, and the contacts and albums that it points to. */
import { isUtf8 } from 'node:buffer';
import { nameKey } from './safe-name.js';

interface Section {
  /** By `nameKey`. */
  name: string;
  /** With their line breaks, the heading first. */
  lines: string[];
}

export class PicasaFile {
  #sections: Section[];
  readonly #encoding: BufferEncoding;

  constructor(bytes: Buffer) {
    this.#encoding = bytes[0] === 0xff ? 'utf16le' : isUtf8(bytes) ? 'utf8' : 'latin1';
    this.#sections = bytes
      .toString(this.#encoding)
      .split(/(?<=^|\n)(?=\[.*\]\s*$)/m)
      .map((text) => ({
        name: nameKey(/^\s*\[(.*)\]/.exec(text)?.[1] ?? ''),
        lines: text.split(/(?<=\n)/),
      }));
  }

  get bytes(): Buffer {
    return Buffer.from(this.#sections.flatMap(({ lines }) => lines).join(''), this.#encoding);
  }

  textAbout(file: string): string {
    const own = this.#sections.filter(({ name }) => name === nameKey(file));
    const ids = idsIn(own);
    const linked = this.#sections.flatMap(({ name, lines }) =>
      lines.filter((line) => ids.has(idOf(name, line))),
    );
    return [...own.flatMap(({ lines }) => lines), ...linked].join('\n');
  }

  /** The names of the faces in one file. A contact is `ID=Name;address;`. */
  peopleIn(file: string): string[] {
    return [...this.textAbout(file).matchAll(/^[\da-f]+=([^;\r\n]+)/gim)].map(([, name = '']) => name);
  }

  /** A contact or an album goes too, unless another file points to it. */
  removeFiles(files: string[]): this {
    const names = new Set(files.map(nameKey));
    const before = idsIn(this.#sections);
    this.#sections = this.#sections.filter(({ name }) => !names.has(name));
    const after = idsIn(this.#sections);
    for (const section of this.#sections)
      section.lines = section.lines.filter((line) => {
        const id = idOf(section.name, line);
        return after.has(id) || !before.has(id);
      });
    return this;
  }

  /** A heading takes its section with it. */
  removeLines(isUnwanted: (line: string) => boolean): this {
    this.#sections = this.#sections
      .filter(({ name }) => !isUnwanted(name))
      .map(({ name, lines }) => ({ name, lines: lines.filter((line) => !isUnwanted(line)) }));
    return this;
  }
}

/** Those in `faces=rect64(…),ID;…` and `albums=ID,…`. */
function idsIn(sections: Section[]): Set<string | undefined> {
  const lists = sections.flatMap(({ lines }) => lines.filter((line) => /^(?:faces|albums)=/i.test(line)));
  return new Set(lists.flatMap((line) => line.toLowerCase().match(/(?<=[=,])\w+(?![\w(])/g) ?? []));
}

/** Of the contact or the album that a line describes. */
function idOf(section: string, line: string): string | undefined {
  return (
    /^contacts\d*$/.test(section) ? /^(\w+)=/.exec(line.toLowerCase()) : /^\.album:(\w+)/.exec(section)
  )?.[1];
}
