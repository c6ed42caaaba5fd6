import { PNG } from 'pngjs';
import { describe, expect, it } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const UPLOAD = /POST .*acervo\/upload/;

async function setUp(behaviour = {}, files = {}) {
  const mucua = await startMucua(behaviour);
  const { ref, smid } = mucua.addMidia('Roda', {
    author: 'Dona Rosa',
    rights: 'CC BY',
    tags: ['jongo'],
    files: { 'a.jpg': 'first', 'b.jpg': 'second' },
  });
  const stored = () => mucua.db.get('acervo', smid);
  const names = () => stored().content.map(({ path }) => path);
  return { mucua, ref, stored, names, bbx: newUser({ mucua, as: 'ana', files }) };
}

describe('midia show', () => {
  it('serves a terminal, a pipe and JSON, and lets no escape code through', async () => {
    const { mucua, bbx } = await setUp();
    const title = 'Roda\x1b]0;x\x07';
    const { smid } = mucua.addMidia(title, { author: 'Zé', files: { 'a.jpg': 'a' } });
    const shown = await bbx(`midia show ${smid}`, { terminal: true });
    expect(shown.stdout).toMatch(/^Roda\n[^]*Author +Zé[^]*File 1 +a\.jpg/);
    expect(shown.raw).not.toContain('\x1b]');
    expect((await bbx(`midia show ${smid}`)).rows).toContainEqual(['Author', 'Zé']);
    expect((await bbx(`midia show ${smid} --json`)).json).toMatchObject({ title, smid });
  });

  it('draws the thumbnail only when asked, and goes on without one', async () => {
    const { mucua, bbx, ref } = await setUp();
    const png = new PNG({ width: 8, height: 8 });
    const { smid } = mucua.addMidia('Foto', {
      files: { 'a.png': PNG.sync.write(Object.assign(png, { data: png.data.fill(255) })) },
    });
    await bbx(`midia show ${smid}`, { terminal: true });
    expect(mucua.lines(/thumbnail/)).toEqual([]);
    expect((await bbx(`midia show ${smid} --picture`, { terminal: true })).raw).toContain('\x1b[48;5;231m');
    expect(await bbx(`midia show ${ref} --picture`)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('no thumbnail'),
    });
  });

  it('works from the catalogue', async () => {
    const { mucua, bbx, ref } = await setUp();
    await bbx('catalog update');
    await mucua.close();
    expect((await bbx(`midia show ${ref} --offline --json`)).json.author).toBe('Dona Rosa');
  });
});

describe('midia edit and delete', () => {
  it('changes what was given, keeps the rest, and sends nothing the second time', async () => {
    const { mucua, bbx, ref, stored } = await setUp();
    const args = ['midia', 'edit', ref, '--title', 'Nova', '--rights', ''];
    expect((await bbx(args)).stderr).toContain('Title, Rights');
    expect(stored()).toMatchObject({ title: 'Nova', rights: '', author: 'Dona Rosa', tags: ['jongo'] });
    expect((await bbx(args)).stderr).toContain('Nothing to change');
    expect(mucua.lines(/PUT/)).toHaveLength(1);
  });

  it('says which field the mucua dropped', async () => {
    const { bbx, ref } = await setUp({ ignores: ['mocambo'] });
    const partly = await bbx(`midia edit ${ref} --title Nova --mocambo Ivaporunduva`);
    expect([partly.code, partly.stderr]).toEqual([3, expect.stringContaining('did not store: Community')]);
    expect((await bbx(`midia edit ${ref} --mocambo Ivaporunduva`)).code).toBe(5);
  });

  it.each([
    ['edit REF --title Nova', /PUT/],
    ['delete REF --yes', /DELETE/],
    ['detach REF a.jpg --yes', /DELETE/],
    ['cover REF 2', /PUT/],
  ])('looks after a lost reply to “%s”, and does not send it again', async (line, match) => {
    const { mucua, bbx, ref } = await setUp();
    const args = `midia ${line.replace('REF', ref)} --wait 0`;
    mucua.faults.set({ match, do: 504 }, { match, do: 'lose-reply' });
    expect((await bbx(args)).code).toBe(6);
    expect((await bbx(args)).code).toBe(0);
    expect(mucua.lines(match)).toHaveLength(2);
  });

  it.each(['edit REF --title Nova', 'delete REF --yes', 'detach REF a.jpg --yes', 'cover REF 2'])(
    'gets “%s” past a portal',
    async (line) => {
      const { mucua, bbx, ref, stored } = await setUp();
      const before = structuredClone(stored());
      mucua.faults.set({ match: /PUT|DELETE/, do: 'portal' });
      expect((await bbx(`midia ${line.replace('REF', ref)} --wait 0.05`)).code).toBe(0);
      expect(stored()).not.toEqual(before);
    },
  );

  it('deletes only after a yes', async () => {
    const { bbx, ref, stored } = await setUp();
    expect((await bbx(`midia delete ${ref}`)).stderr).toContain('--yes');
    await bbx(`midia delete ${ref}`, { terminal: true, answers: ['n'] });
    expect(stored()).toBeDefined();
    await bbx(`midia delete ${ref}`, { terminal: true, answers: ['y'] });
    expect(stored()).toBeUndefined();
  });

  it('refuses wrong input, and a visitor, before any write', async () => {
    const { mucua, bbx, ref } = await setUp();
    expect((await bbx(`midia edit ${ref}`)).code).toBe(2);
    expect((await bbx(['midia', 'edit', ref, '--title', ' '])).code).toBe(2);
    expect((await bbx(`midia edit ${ref} --title A --column title=Nome`)).code).toBe(2);
    expect((await bbx(`midia detach ${ref} c.jpg --yes`)).stderr).toContain('1 a.jpg, 2 b.jpg');
    expect((await newUser({ mucua })(`midia delete ${ref} --yes`)).code).toBe(4);
    expect(mucua.lines(/PUT|DELETE/)).toEqual([]);
  });
});

describe('a midia’s files', () => {
  it.each(['md5', 'opaque'])('are attached once, through a late reply and a rerun (%s)', async (hash) => {
    const { mucua, bbx, ref, names } = await setUp({ hash }, { 'c.jpg': 'third', 'a.jpg': 'another' });
    mucua.faults.set({ match: UPLOAD, do: 'late', seconds: 0.2 });
    expect((await bbx(`midia attach ${ref} c.jpg a.jpg`)).code).toBe(0);
    const again = await bbx(`midia attach ${ref} c.jpg a.jpg --json`);
    expect(again.json.results.map(({ result }) => result)).toEqual(['skipped', 'skipped']);
    expect(names()).toEqual(['a.jpg', 'b.jpg', 'c.jpg', 'a-2.jpg']);
  });

  it('are not sent again by a rerun while the mucua is still storing them', async () => {
    const { mucua, bbx, ref, names } = await setUp({}, { 'c.jpg': 'third' });
    let land;
    mucua.faults.set({ match: UPLOAD, do: 'late', until: new Promise((resolve) => (land = resolve)) });
    expect((await bbx(`midia attach ${ref} c.jpg --wait 0`)).code).toBe(6);
    mucua.faults.set({ match: /^GET .*acervo\/midia/, do: () => void land(), skip: 2 });
    const again = await bbx(`midia attach ${ref} c.jpg`);
    expect(again.stderr).toMatch(/A reply was lost[^]*Already there/);
    expect([again.code, mucua.lines(UPLOAD).length]).toEqual([0, 1]);
    expect(names()).toEqual(['a.jpg', 'b.jpg', 'c.jpg']);
  });

  it.each(['portal', 500, 502])('are sent again when %s kept them from the mucua', async (fault) => {
    const { mucua, bbx, ref, names } = await setUp({}, { 'c.jpg': 'third' });
    mucua.faults.set({ match: UPLOAD, do: fault });
    expect((await bbx(`midia attach ${ref} c.jpg --wait 0.05`)).code).toBe(0);
    expect(names()).toEqual(['a.jpg', 'b.jpg', 'c.jpg']);
    expect((await bbx('imports list --json')).json.items).toEqual([]);
  });

  it.each(['md5', 'opaque'])('lose the twin that a late write leaves (%s)', async (hash) => {
    const { mucua, bbx, ref, names } = await setUp({ hash }, { 'c.jpg': 'third' });
    let land;
    mucua.faults.set({ match: UPLOAD, do: 'late', until: new Promise((resolve) => (land = resolve)) });
    expect((await bbx(`midia attach ${ref} c.jpg --wait 0.05`)).code).toBe(0);
    land();
    await expect.poll(names).toHaveLength(4);
    expect((await bbx(`midia attach ${ref} c.jpg --wait 0.05`)).code).toBe(0);
    expect(names()).toEqual(['a.jpg', 'b.jpg', 'c.jpg']);
  });

  it('come from an address once, and none goes when a name is mistyped', async () => {
    const { bbx, ref, names } = await setUp({}, { 'c.jpg': 'third' });
    expect((await bbx(`midia attach ${ref} c.jpg typo.jpg`)).code).toBe(2);
    expect((await bbx(`midia attach ${ref} https://mucua.example/d.jpg`)).code).toBe(0);
    expect((await bbx(`midia attach ${ref} https://mucua.example/d.jpg`)).code).toBe(2);
    expect(names()).toEqual(['a.jpg', 'b.jpg', 'd.jpg']);
  });

  it('take a cover and a caption, and are removed by number', async () => {
    const { bbx, ref, stored } = await setUp();
    await bbx(`midia cover ${ref} B.JPG`);
    await bbx(['midia', 'caption', ref, '1', 'No tambor']);
    await bbx(`midia detach ${ref} 2 --yes`);
    expect(stored()).toMatchObject({
      author: 'Dona Rosa',
      content: [{ path: 'b.jpg', caption: 'No tambor' }],
    });
  });

  it('exit 5 where the mucua ignores covers and captions', async () => {
    const { mucua, bbx, ref } = await setUp({ ignores: ['content'] });
    expect((await bbx(`midia cover ${ref} 2`)).code).toBe(5);
    expect((await bbx(`midia caption ${ref} 2 Tambor`)).code).toBe(5);
    expect(mucua.lines(/DELETE|upload/)).toEqual([]);
  });

  it('are located, and the page’s address is printed where there is no browser', async () => {
    const { bbx, ref, stored } = await setUp();
    const { rows } = await bbx(`midia whereis ${ref}`);
    expect(rows.filter((row) => row[3] === 'here').map(([file]) => file)).toEqual(['a.jpg', 'b.jpg']);
    const { stdout } = await bbx(`midia open ${ref}`, { env: { SSH_TTY: '/dev/pts/1' } });
    expect(stdout).toMatch(new RegExp(`/en-US/midia/.+/${stored().slug}\n$`));
  });
});
