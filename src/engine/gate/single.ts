/** The gate for one of the user's files that joins something: an item, or a profile. It has no private form. */

import { basename, resolve } from 'node:path';
import { Failure } from '../../domain/failure.js';
import { digestFile } from '../../files/digest.js';
import { readEmbedded } from '../../files/embedded.js';
import { isDrawable } from '../../files/media-type.js';
import type { Facts } from '../../files/metadata/facts.js';
import { readSidecar } from '../../files/metadata/sidecar.js';
import { Sidecars } from '../../files/sidecars.js';
import { asUnreadable } from '../../files/small-file.js';
import { inspect } from '../../files/walk.js';
import { WithdrawnWords } from '../../store/withdrawn.js';
import { type Connection, signalOf } from '../connection.js';
import { CopyMaker, type LocalFile } from '../copy-maker.js';
import { inTurn } from '../write.js';
import { type GateOptions, isNote, type Passed, passFile } from './contents.js';
import { hiddenPictures } from './hidden-pictures.js';
import { PrivateBytes, updateHolders } from './holders.js';
import { Marks, marksIn } from './marks.js';
import type { Mark, Verdict } from './verdict.js';
import { wordsOfFile } from './withdrawn-words.js';
import { marksInDocument } from './written.js';

/** `work` may use the copies until it ends. One run at a time has the folder of `lock`. */
export function withCopies<T>(
  connection: Connection,
  work: (copies: CopyMaker) => Promise<T>,
  lock = 'cleaning',
): Promise<T> {
  return inTurn(connection, lock, async () => {
    const copies = new CopyMaker(connection, lock);
    return work(copies).finally(() => copies.close());
  });
}

export function localFileAt(location: string, name: string = basename(location)): LocalFile {
  const found = inspect({ path: '', location });
  if (found.is !== 'file')
    throw found.is === 'unreadable' ? found.failure : new Failure('not_a_file', { path: name });
  return { location, name, size: found.size, stamp: found.stamp };
}

/** For the files of one command. `into` is the smid of the item that they join. */
export class SingleGate {
  #privateBytes: PrivateBytes | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly options: GateOptions & { isPublic: boolean; into?: string },
  ) {}

  /** `work` gets the file, or its cleaned copy. What is held back, and would be public, fails as `held_back`. */
  async pass<T>(path: string, work: (location: string, verdict: Verdict) => Promise<T>): Promise<T> {
    const { connection, options } = this;
    const location = resolve(connection.host.cwd, path);
    const file = localFileAt(location);
    const alwaysCleans = connection.target.profile.stripLocation && !options.keepsLocation;
    const marks = options.isPublic ? await this.#marksOf(file, location, path) : (['was_private'] as const);
    return withCopies(connection, async (copies) => {
      const passed = await passFile(copies, file, path, { ...options, marks, alwaysCleans });
      if (options.isPublic) await this.#requirePublic(passed, location, path);
      return work(passed.copy?.location ?? location, passed.verdict);
    });
  }

  async #marksOf(file: LocalFile, location: string, path: string): Promise<Mark[]> {
    const { connection } = this;
    const around = await Marks.read(connection, {
      given: [location],
      cwd: connection.host.cwd,
    });
    const sources: Facts[] = [await readEmbedded(location, file.name).catch(asUnreadable(path))];
    for (const sidecar of new Sidecars().beside(location).of(file.name))
      sources.push(await readSidecar(sidecar, file.name));
    const isPrivateNote = isNote(file.name, {}) && (await around.noteAt(file))?.isPrivate;
    const isText = this.options.isOfArtigo && isNote(file.name, this.options);
    const withdrawn = new WithdrawnWords(connection.folders);
    const isWithdrawn = !withdrawn.isEmpty && withdrawn.areIn(await wordsOfFile(file, path, sources));
    return [
      ...around.of(location),
      ...sources.flatMap(marksIn),
      ...(isText ? [] : await marksInDocument(file, file.name).catch(asUnreadable(path))),
      ...(isPrivateNote ? (['note'] as const) : []),
      ...(isWithdrawn ? (['withdrawn_words'] as const) : []),
    ];
  }

  async #requirePublic({ verdict, copy }: Passed, location: string, path: string): Promise<void> {
    const { connection } = this;
    const [why] = verdict.whyPrivate;
    if (why) throw new Failure('held_back', { path, why });
    if (!this.#privateBytes) await updateHolders(connection);
    const privateBytes = (this.#privateBytes ??= PrivateBytes.known(connection));
    if (privateBytes.algorithms.size === 0) return;
    for (const each of copy ? [location, copy.location] : [location]) {
      const digests = await digestFile(each, [...privateBytes.algorithms], signalOf(connection));
      if (privateBytes.holdersOf([digests]).some((smid) => smid !== this.options.into))
        throw new Failure('held_back', { path, why: 'copy' });
    }
    const hidden = isDrawable(path) ? await hiddenPictures(connection, privateBytes) : undefined;
    if (!hidden || hidden.isEmpty) return;
    const { likenessOf } = await import('../../files/picture/likeness.js');
    if (hidden.find(await likenessOf(location))) throw new Failure('held_back', { path, why: 'lookalike' });
  }
}
