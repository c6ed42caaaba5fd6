/** Made-up stories of every command that writes. BBX_TEST_RUNS sets how many, and BBX_TEST_SEED the first one's seed. */
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as turn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { QUIRKS, RARE_QUIRKS } from '../../src/demo/behaviour.js';
import { listHistory, showAction } from '../../src/features/history/list.js';
import { latestToUndo } from '../../src/features/history/undo.js';
import { WRITE } from '../support/archive.js';
import { connectionOf } from '../support/connection.js';
import { runWithCut } from '../support/cuts.js';
import { withFullDisk } from '../support/full-disk.js';
import { curator } from '../support/history.js';

const RUNS = Number(process.env.BBX_TEST_RUNS ?? 6);
const FIRST_SEED = Number(process.env.BBX_TEST_SEED ?? 1);

/** Every file has bytes of its own. `twin` starts with a copy of one of `roda`'s. */
const DISK = {
  'open/one.dat': 'disk one',
  'open/two.dat': 'disk two',
  'closed/secret.dat': 'disk secret',
  'roda.dat': 'for roda',
  'segredo.dat': 'for segredo',
  'twin.dat': 'for twin',
  'foto.dat': 'for texto',
};
const STORED = {
  roda: { 'a.dat': 'shared', 'b.dat': 'roda b' },
  segredo: { 'c.dat': 'segredo c' },
  twin: { 'd.dat': 'shared' },
  texto: { 'texto.md': 'the text', 'foto.dat': 'old picture' },
};
const ALL_BYTES = new Set([DISK, ...Object.values(STORED)].flatMap(Object.values));

const weighted = (weights) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name)));
const step = fc.record({
  does: weighted({
    upload: 3,
    attach: 2,
    edit: 1,
    hide: 2,
    publish: 1,
    caption: 1,
    detach: 2,
    delete: 4,
    undo: 6,
    redo: 2,
    restore: 2,
  }),
  target: fc.constantFrom('roda', 'roda', 'segredo', 'twin', 'texto', 'open'),
  trouble: weighted({
    none: 4,
    killed: 2,
    'killed, done': 2,
    'killed, late': 2,
    lost: 1,
    reset: 1,
    late: 3,
    full: 2,
  }),
  /** The write that meets the trouble. */
  at: fc.constantFrom(0, 0, 0, 1, 1, 2, 3, 4),
  /** A late write lands after so many more requests, or at the end of the next command. */
  after: fc.constantFrom(2, 4, 7, 12, Infinity),
  repeats: fc.boolean(),
  erasesDisk: fc.boolean(),
});
const story = fc.record({
  hash: fc.constantFrom('md5', 'md5', 'sha256', 'opaque'),
  quirks: fc.subarray([...QUIRKS, ...RARE_QUIRKS]),
  steps: fc.array(step, { minLength: 3, maxLength: 6 }),
});

/** One person at one mucua. An item is known by its `author`, since undo and restore give it a new smid. */
class World {
  log = [];
  hidden = new Set(['segredo', 'closed']);
  /** Writes that the mucua has received and not done yet. */
  late = [];

  static async start({ hash, quirks }) {
    const world = Object.assign(new World(), await curator({ hash, quirks }, DISK));
    for (const [author, files] of Object.entries(STORED)) {
      const add = author === 'texto' ? world.mucua.addArtigo : world.mucua.addMidia;
      const item = add(author, { author, files, is_public: author !== 'segredo' });
      if (author === 'roda')
        world.change(item, { content: item.content.map((file) => ({ ...file, caption: 'Tambor' })) });
    }
    world.connection = await connectionOf(world.bbx);
    return world;
  }

  items = () => [...this.mucua.db.all('acervo'), ...this.mucua.db.all('blog')];
  bytesOf = (file) => (this.mucua.state.blobOf(file) ? this.mucua.bytesOf(file).toString() : 'LOST');
  served = (items = this.items()) => items.flatMap(({ content }) => content.map(this.bytesOf));

  async run(command, options) {
    const { code, stderr } = await this.bbx(`${command} --json --wait 0.01`, options);
    this.log.push(`${command} → ${code} ${stderr.slice(0, 400)}`);
    expect(stderr, this.log.join('\n')).not.toContain('"kind":"internal"');
    return code;
  }

  /** The action that a plain `undo` would take back. */
  latest() {
    try {
      return latestToUndo(this.connection);
    } catch (error) {
      expect(error.kind).toBe('nothing_to_undo');
    }
  }

  /** `undefined` when there is nothing to do it to. */
  commandFor({ does, target }) {
    if (does === 'upload') {
      const folder = target === 'segredo' ? 'closed' : 'open';
      return { command: `upload ${folder} --author ${folder}${folder === 'closed' ? ' --private' : ''}` };
    }
    if (does === 'restore') return { command: 'backup restore bag --yes' };
    if (does === 'undo' || does === 'redo') {
      const undo =
        does === 'redo' && listHistory(this.connection).find(({ undoes, undoable }) => undoes && undoable);
      const action = undo ? showAction(this.connection, undo.id) : this.latest();
      return action && { command: undo ? `undo ${action.id} --yes` : 'undo --yes', action };
    }
    const item = this.items().find(({ author, content }) => author === target && content.length > 0);
    if (!item) return undefined;
    const ref = `${item.galaxia_smid}/${item.mucua_smid}/${item.smid}`;
    const words = {
      attach: `attach ${ref} ${target === 'texto' ? 'foto' : target}.dat --yes`,
      edit: `edit ${ref} --description step${this.log.length}`,
      hide: `edit ${ref} --private`,
      publish: `edit ${ref} --public`,
      caption: `caption ${ref} 1 step${this.log.length}`,
      detach: `detach ${ref} ${item.content.at(-1).path} --yes`,
      delete: `delete ${ref} --yes`,
    };
    return { command: `${item.type ? 'midia' : 'artigo'} ${words[does]}`, item };
  }

  /** Gives the exit code, or `undefined` after a kill. */
  async runInTrouble(command, { trouble, at, after }) {
    const { mucua } = this;
    const hold = (land) => {
      const line = mucua.lines(WRITE).at(-1);
      this.late.push({ land, line, due: mucua.requests.length + after, step: this.step });
      this.log.push(`held: ${line}`);
    };
    const clock = {
      match: /./,
      times: Infinity,
      do: () => this.land(({ due }) => due <= mucua.requests.length),
    };
    const fault = { lost: 'lose-reply', reset: 'reset', late: 'late' }[trouble];
    const faults = [...(fault ? [{ match: WRITE, skip: at, do: fault, until: { then: hold } }] : []), clock];
    const cut = trouble.startsWith('killed') && {
      at,
      torn: at,
      isDone: trouble === 'killed, done',
      onHeld: trouble === 'killed, late' ? hold : undefined,
    };
    let code;
    const run = async (signal) => {
      code = await this.run(command, { signal });
      if (signal.aborted) code = undefined;
    };
    const attempt = () => runWithCut(mucua, this.bbx, run, { faults, cut });
    await (trouble === 'full' ? withFullDisk(this.bbx.home, at * 3 + (after % 3 || 0), attempt) : attempt());
    mucua.faults.set(clock);
    return code;
  }

  async land(isDue = () => true) {
    const due = this.late.filter(isDue);
    this.late = this.late.filter((write) => !due.includes(write));
    for (const { land, line } of due) {
      this.log.push(`landed: ${line}`);
      this.hasLandedPost ||= line.startsWith('POST');
      await land();
      await turn();
    }
  }

  async play(step, number) {
    const planned = this.commandFor(step);
    if (!planned) return;
    const { command, item, action } = planned;
    this.step = number;
    this.log.push(`-- ${step.trouble} at write ${step.at}`);
    // Whoever asks to show an item, or to take back its hiding, no longer counts on it.
    if (step.does === 'publish') this.hidden.delete(item.author);
    for (const { change } of action?.writes ?? [])
      if (change.before?.is_public === true || change.wasPublic) this.hidden.delete(change.item.title);

    let code = await this.runInTrouble(command, step);
    // Only a killed undo is repeated without its id: after one that ended, that would take back the action before.
    const again = () => this.run(action && code !== undefined ? `undo ${action.id} --yes` : command);
    if (code === undefined && action && command === 'undo --yes') expect(this.latest()?.id).toBe(action.id);
    if (step.repeats && step.trouble !== 'none') code = await again();
    if (step.does === 'hide' && code === 0 && item.author !== 'open') this.hidden.add(item.author);

    // A late create or send is mended by repeating its command. Other writes may outlive the next command too.
    await this.land((write) => write.step < number || write.line.startsWith('POST'));
    if (this.hasLandedPost) await again();
    this.hasLandedPost = false;
    if (step.erasesDisk && this.late.length === 0) this.eraseWhatIsStored();
  }

  eraseWhatIsStored() {
    const served = this.served();
    for (const [path, bytes] of Object.entries(DISK))
      if (served.includes(bytes)) rmSync(join(this.bbx.cwd, path), { force: true });
  }

  /** Undoes, newest first, the actions that removed something, until every file has been seen. Gives the others. */
  async filesThatCannotBeHad() {
    const onDisk = Object.keys(DISK).flatMap((path) =>
      existsSync(join(this.bbx.cwd, path)) ? DISK[path] : [],
    );
    const wanted = new Set([...ALL_BYTES].filter((bytes) => ![...onDisk, ...this.served()].includes(bytes)));
    for (const { id } of listHistory(this.connection).filter(({ undoable }) => undoable)) {
      const { writes } = showAction(this.connection, id);
      if (wanted.size === 0 || !writes.some(({ change }) => change.files ?? change.replaced)) continue;
      // Undo puts no file of a private item back into a public one.
      for (const item of this.items()) this.change(item, { is_public: false });
      await this.run(`undo ${id} --yes`);
      // What an undo leaves alone, because of later work, stays among its kept files.
      const isLeft = showAction(this.connection, id).writes.some(({ undo }) => undo === 'left');
      const kept = this.historyFiles().filter((path) => isLeft && path.includes(`${id}.kept`));
      for (const bytes of [...this.served(), ...kept.map((path) => readFileSync(path, 'utf8'))])
        wanted.delete(bytes);
    }
    return [...wanted];
  }
}

test.each(Array.from({ length: RUNS }, (_, index) => FIRST_SEED + index))(
  'story %i loses no file, doubles none, and shows nothing hidden',
  async (seed) => {
    const [{ steps, ...habits }] = fc.sample(story, { seed, numRuns: 1, unbiased: true });
    // Where checksums are not made from the bytes, nothing tells that two items from elsewhere share them.
    if (habits.hash === 'opaque') habits.quirks = habits.quirks.filter((quirk) => quirk !== 'annex-drop');
    const world = await World.start(habits);
    world.log.push(JSON.stringify(habits));
    // Where private items are not listed, one that was hidden while the disk was full has left no trace anywhere.
    const hidesUnrecorded = steps.some(({ does, trouble }) => does === 'hide' && trouble === 'full');
    if (hidesUnrecorded && ['public-find', 'annex-drop'].every((quirk) => habits.quirks.includes(quirk)))
      await world.run('catalog update');
    if (steps.some(({ does }) => does === 'restore')) await world.run('backup create bag');
    for (const [number, each] of steps.entries()) await world.play(each, number);

    // Whatever landed after the last command is noticed by the next change, to any item.
    await world.land();
    world.mucua.faults.set();
    if (steps.some(({ trouble }) => trouble !== 'none')) {
      const { ref } = world.mucua.addMidia('other');
      expect(await world.run(`midia delete ${ref} --yes`), world.log.join('\n')).toBe(0);
    }

    // Such a mucua may refuse files for a published item, so bbx leaves a late second entry there rather than risk both.
    const isSealed = ({ status }) => status === 'published' && habits.quirks.includes('publish-call');
    const served = world.items().flatMap((item) => {
      const bytes = world.served([item]);
      return isSealed(item) && world.log.some((line) => /^landed: POST.*upload/.test(line))
        ? [...new Set(bytes)]
        : bytes;
    });
    const copiesOf = (bytes) => served.filter((each) => each === bytes).length;
    const found = {
      unreadable: world.items().flatMap((item) => (world.served([item]).includes('LOST') ? item.title : [])),
      doubled: [...ALL_BYTES].filter((bytes) => copiesOf(bytes) > (bytes === 'shared' ? 2 : 1)),
      shown: world
        .items()
        .flatMap(({ author, is_public }) => (is_public && world.hidden.has(author) ? author : [])),
      lost: await world.filesThatCannotBeHad(),
    };
    expect(found, world.log.join('\n')).toEqual({ unreadable: [], doubled: [], shown: [], lost: [] });
  },
  120_000,
);
