import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { picture } from '../../src/demo/seed/media.js';
import { newUser } from '../support/bbx.js';
import { clientFor, startMucua } from '../support/mucua.js';

const files = { 'a.jpg': picture(1), 'b.jpg': picture(2), 'notes.jpg': 'not a picture' };
const WRITES = /^(PUT|DELETE|POST(?! \S+token))/;

async function start(as = 'ana', behaviour = {}) {
  const mucua = await startMucua(behaviour);
  return { mucua, bbx: newUser({ mucua, as, files }) };
}

describe.each([
  ['galaxias', 'Cantorias', 'Viveiro'],
  ['mucuas', 'Porto Imaginário', 'Quintal de Treino'],
])('%s', (noun, other, own) => {
  const stored = (mucua) => mucua.db.all(noun)[1];

  test('a visitor lists, finds without accents and shows', async () => {
    const { bbx } = await start(null);
    const { rows } = await bbx([noun, 'list']);
    expect(rows.filter((row) => row[4] === 'default').map((row) => row[2])).toEqual([own]);
    expect((await bbx([noun, 'list'], { terminal: true })).stdout).toMatch(new RegExp(`${own} +default`));
    const found = await bbx([noun, 'list', other.replace('á', 'a').toUpperCase(), '--json']);
    expect(found.json.items.map(({ name }) => name)).toEqual([other]);
    expect((await bbx([noun, 'show', other])).rows).toContainEqual(['Name', other]);
    expect((await bbx([noun, 'show', '--json'])).json.name).toBe(own);
    expect((await bbx([noun, 'show', 'nowhere'])).code).toBe(5);
    expect((await bbx([noun, 'create', 'Novo'])).code).toBe(4);
  });

  test('a lost reply to a create is looked into, and a repeat is refused', async () => {
    const { mucua, bbx } = await start();
    mucua.faults.set({ match: WRITES, do: 'late', seconds: 0.1 });
    const created = await bbx([noun, 'create', 'Roça', '--private', '--json']);
    expect(created.json).toMatchObject({ name: 'Roça', is_public: false });
    expect((await bbx([noun, 'create', 'roca', '--json'])).error.kind).toBe('name_taken');
    expect(mucua.lines(WRITES)).toHaveLength(1);
  });

  test('an edit keeps what it does not mention', async () => {
    const { mucua, bbx } = await start();
    const { description } = stored(mucua);
    expect((await bbx([noun, 'edit', other, '--name', 'Outro'])).code).toBe(0);
    expect(stored(mucua)).toMatchObject({ name: 'Outro', description, is_public: true });
    expect((await bbx([noun, 'edit', 'outro', '--description', ''])).code).toBe(0);
    expect(stored(mucua).description).toBe('');
  });

  test('pictures are added once, and removed only when agreed', async () => {
    const { mucua, bbx } = await start();
    const edit = (...flags) => bbx([noun, 'edit', other, '--json', ...flags]);
    const names = () => stored(mucua).content.map(({ path }) => path);
    await edit('--picture', 'a.jpg');
    await edit('--picture', 'a.jpg');
    expect((await edit('--picture', 'notes.jpg')).error.kind).toBe('not_a_picture');
    expect((await edit('--remove-picture', 'a.jpg')).error.kind).toBe('needs_flag');
    expect((await edit('--picture', 'b.jpg', '--remove-picture', 'c.jpg', '-y')).code).toBe(5);
    await edit('--picture', 'a.jpg', '--remove-picture', 'a.jpg', '-y');
    expect(names()).toEqual(['a.jpg']);
    await edit('--picture', 'b.jpg', '--remove-picture', 'a.jpg', '-y');
    expect(names()).toEqual(['b.jpg']);
  });

  test('a removed picture comes back by undo, and one that could not is refused', async () => {
    const { mucua, bbx } = await start();
    const edit = (...flags) => bbx([noun, 'edit', other, '--json', '-y', ...flags]);
    const pictures = () => stored(mucua).content.map(mucua.bytesOf);
    await edit('--picture', 'a.jpg');
    await edit('--picture', 'b.jpg', '--remove-picture', 'a.jpg');
    expect({ code: (await bbx('undo -y')).code, has: pictures() }).toEqual({
      code: 0,
      has: [files['a.jpg']],
    });

    writeFileSync(join(bbx.cwd, 'a.jpg'), picture(3));
    expect((await edit('--picture', 'b.jpg', '--remove-picture', 'a.jpg')).error.kind).toBe(
      'picture_not_kept',
    );
    expect((await bbx('undo -y')).code).not.toBe(0);
    expect(pictures()).toEqual([files['a.jpg']]);
    await edit('--remove-picture', 'a.jpg', '--no-keep');
    expect(pictures()).toEqual([]);
  });

  test('undo does not show a picture that was removed in private', async () => {
    const { mucua, bbx } = await start();
    await bbx([noun, 'edit', other, '--private', '--picture', 'a.jpg']);
    await bbx([noun, 'edit', other, '--remove-picture', 'a.jpg', '-y']);
    mucua.db.put(noun, { ...stored(mucua), is_public: true });
    expect({ code: (await bbx('undo -y')).code, has: stored(mucua).content }).toEqual({ code: 3, has: [] });
  });

  test('it is made public only once its picture is gone', async () => {
    const { mucua, bbx } = await start();
    await bbx([noun, 'edit', other, '--private', '--picture', 'a.jpg']);
    const edit = () => bbx([noun, 'edit', other, '--public', '--remove-picture', 'a.jpg', '-y']);
    mucua.faults.set({ match: /^DELETE/, do: 400 });
    expect([(await edit()).code > 0, stored(mucua).is_public]).toEqual([true, false]);
    expect([(await edit()).code, stored(mucua).is_public, stored(mucua).content]).toEqual([0, true, []]);
  });

  test('use saves the default', async () => {
    const { bbx } = await start(null);
    expect((await bbx([noun, 'use', other])).code).toBe(0);
    expect((await bbx([noun, 'show', '--json'])).json.name).toBe(other);
    expect((await bbx('mucuas show --json')).json.name).toBe('Porto Imaginário');
  });
});

test('a field that the mucua drops is never reported as saved', async () => {
  const { bbx } = await start('ana', { ignores: ['description'] });
  const edited = await bbx('galaxias edit viveiro --description nova');
  expect([edited.code, edited.stderr]).toEqual([5, expect.stringContaining('description')]);
  const created = await bbx('galaxias create Nova --description nova');
  expect([created.code, created.stderr]).toEqual([0, expect.stringContaining('change to: description')]);
});

test('a write that never shows is sent once and ends as unknown', async () => {
  const { mucua, bbx } = await start();
  mucua.faults.set({ match: WRITES, do: 504 });
  expect((await bbx('galaxias edit viveiro --private --wait 0')).code).toBe(6);
  expect(mucua.lines(WRITES)).toHaveLength(1);
});

describe('mocambolas', () => {
  const passwordOf = (mucua, username) => mucua.db.get('secrets', username)?.password;

  test('are listed across capped pages, and shown without their secrets', async () => {
    const { mucua, bbx } = await start(null, { pageCap: 1 });
    mucua.db.put('mocambolas', { ...mucua.db.all('mocambolas')[1], password_hash: 'x' });
    expect((await bbx('mocambolas list')).rows.map(([username]) => username)).toEqual(['ana', 'bento']);
    expect((await bbx('mocambolas list BENTO exemplo')).rows).toHaveLength(1);
    const { json } = await bbx('mocambolas show bento --json');
    expect(json.email).toBe('bento@example.org');
    expect(json).not.toHaveProperty('password_hash');
    expect((await bbx('mocambolas show zé')).code).toBe(5);
  });

  test('a visitor signs up, forgets the password and recovers it', async () => {
    const { mucua, bbx } = await start(null);
    const answers = ['Qual rio?', ' um&dois ', ' um&dois ', 'Trombetas'];
    const signedUp = await bbx('mocambolas create dandara', { terminal: true, answers });
    expect([signedUp.code, passwordOf(mucua, 'dandara')]).toEqual([0, ' um&dois ']);
    expect(signedUp.stderr).not.toMatch(/um&dois|Trombetas/);

    const recover = (stdin) => bbx('mocambolas recover dandara --password-stdin --json', { stdin });
    expect((await recover('Xingu\nnova\n')).error.kind).toBe('wrong_answer');
    expect((await recover('Trombetas\r\nnova\r\n')).code).toBe(0);
    expect(passwordOf(mucua, 'dandara')).toBe('nova');
  });

  test.each([
    ['create ana --password-stdin', 'x', 'username_taken'],
    ['create a/b --password-stdin', 'x', 'bad_username'],
    ['create zé --email zé --password-stdin', 'x', 'bad_email'],
    ['create zé --password-stdin', '', 'password_missing'],
    ['create zé --recovery-question q --password-stdin', 'x\n', 'secret_lines'],
    ['create zé', 'x', 'needs_flag'],
    ['password --password-stdin', 'errada\nnova\n', 'wrong_password'],
    ['edit', '', 'no_edit_given'],
  ])('%s is refused before any write', async (line, stdin, kind) => {
    const { mucua, bbx } = await start();
    expect((await bbx(`mocambolas ${line} --json`, { stdin })).error.kind).toBe(kind);
    expect(mucua.lines(WRITES)).toEqual([]);
  });

  test('a new password must be typed twice, and survives a lost reply', async () => {
    const { mucua, bbx } = await start();
    const slip = await bbx('mocambolas password', { terminal: true, answers: ['semente', 'a', 'b'] });
    expect([slip.code, passwordOf(mucua, 'ana')]).toEqual([2, 'semente']);
    mucua.faults.set({ match: /password/, do: 'lose-reply' });
    const changed = await bbx('mocambolas password --password-stdin', { stdin: 'semente\nnova\n' });
    expect([changed.code, passwordOf(mucua, 'ana')]).toEqual([0, 'nova']);
    expect(changed.stderr).toContain('next unattended login will fail');
  });

  test('one edits one’s own profile and avatar, and nobody else’s', async () => {
    const { mucua, bbx } = await start('bento');
    const { json } = await bbx('mocambolas edit --name Bentinho --picture a.jpg --json');
    expect(json).toMatchObject({ name: 'Bentinho', email: 'bento@example.org' });
    const client = clientFor(mucua.url);
    const avatar = await client.files.avatar(await client.mocambolas.get(mucua.home, 'bento'), mucua.home);
    expect(avatar.subarray(0, 2)).toEqual(Buffer.from([0xff, 0xd8]));
    expect((await bbx('mocambolas edit ana --name Outra')).code).toBe(4);
  });
});
