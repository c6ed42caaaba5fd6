import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const TEXT = '---\ntitle: Festa\n---\nA **roda** abre.\n\n\tcódigo\n';
const SEND_TEXT = /POST .*blog\/content/;

async function setUp(files = {}, behaviour = {}) {
  const mucua = await startMucua(behaviour);
  const { ref, smid } = mucua.addArtigo('Festa', { tags: ['a', 'b'], files: { 'festa.md': TEXT } });
  const bbx = newUser({ mucua, as: 'ana', files, env: { PATH: process.env.PATH } });
  const stored = (id = smid) => mucua.db.get('blog', id);
  return { mucua, bbx, ref, stored, textOf: (id) => String(mucua.bytesOf(stored(id).content[0])) };
}

const typing = (file) => ({ env: { EDITOR: `cp ${file}` } });
const keptIn = (stderr) => readFileSync(/\/\S+artigo\.md/.exec(stderr)[0], 'utf8');

describe('artigo show', () => {
  it('sets the text for a terminal, and pipes it as written', async () => {
    const { bbx, ref } = await setUp();
    const { raw, stdout } = await bbx(`artigo show ${ref}`, { terminal: true });
    expect(raw).toContain('A \x1b[1mroda\x1b[22m abre.');
    expect(stdout).not.toContain('title:');
    expect((await bbx(`artigo show ${ref}`)).raw).toBe(TEXT);
    expect((await bbx(`artigo show ${ref} --json`)).json).toMatchObject({ text: TEXT, format: 'markdown' });
  });

  it('shows the title once when the text opens with it', async () => {
    const { mucua, bbx } = await setUp();
    const { ref } = mucua.addArtigo('Mutirão', { files: { 'a.md': '# Mutirão\n\nSábado.' } });
    expect((await bbx(`artigo show ${ref}`, { terminal: true })).stdout).toMatch(
      /^Mutirão\n.*\n\nSábado.\n$/,
    );
  });

  it('pages a long text, and prints it when the pager does not start', async () => {
    const { mucua, bbx } = await setUp();
    const { ref } = mucua.addArtigo('Longo', { files: { 'a.md': 'linha\n\n'.repeat(40) } });
    const show = (PAGER) => bbx(`artigo show ${ref}`, { terminal: true, env: { PAGER } });
    expect((await show('cat > paged')).stdout).toBe('');
    expect(readFileSync(join(bbx.cwd, 'paged'), 'utf8').match(/linha/g)).toHaveLength(40);
    expect((await show('exit 127')).stdout.match(/linha/g)).toHaveLength(40);
  });
});

describe('artigo new', () => {
  it('publishes from the editor once, titled by its heading, and leaves no draft', async () => {
    const text = '# Mutirão\n\nSábado.\n';
    const { mucua, bbx, stored, textOf } = await setUp({ typed: text });
    const { smid } = (await bbx('artigo new --tags roça --json', typing('typed'))).json;
    expect([stored(smid).title, stored(smid).tags, textOf(smid)]).toEqual(['Mutirão', ['roça'], text]);
    expect((await bbx('artigo new --file - --json', { stdin: text })).json.smid).toBe(smid);
    expect(mucua.db.all('blog')).toHaveLength(2);
    expect(readdirSync(join(bbx.home, 'state/writings'))).toEqual([]);
  });

  it('keeps an HTML file as HTML, once', async () => {
    const { mucua, bbx, stored, textOf } = await setUp({ 'roda.html': '<p>A roda abre.</p>' });
    const { smid } = (await bbx('artigo new --file roda.html --json')).json;
    expect([stored(smid).content[0].path, textOf(smid)]).toEqual(['roda.html', '<p>A roda abre.</p>']);
    const elsewhere = newUser({ mucua, as: 'ana', files: { 'roda.html': '<p>A roda abre.</p>' } });
    expect((await elsewhere('artigo new --file roda.html --json')).json.smid).toBe(smid);
  });

  it('says where the text is when the mucua refuses it or the editor fails', async () => {
    const { mucua, bbx } = await setUp({
      typed: 'Três horas de trabalho',
      'dies.sh': 'cp typed "$1"; exit 1',
    });
    mucua.faults.set({ match: /POST .*blog\/artigo/, do: 422 });
    for (const EDITOR of ['cp typed', 'sh dies.sh']) {
      const { code, stderr } = await bbx('artigo new --title A', { env: { EDITOR } });
      expect([code > 0, keptIn(stderr)]).toEqual([true, 'Três horas de trabalho']);
    }
  });

  it('sends nothing without a text, a title or a way to ask', async () => {
    const { mucua, bbx } = await setUp();
    expect((await bbx('artigo new --title A --json', { env: { EDITOR: 'true' } })).error.kind).toBe(
      'text_empty',
    );
    expect((await bbx('artigo new --file - --json', { stdin: 'só texto' })).error.kind).toBe('title_needed');
    expect((await bbx('artigo new --title A')).stderr).toContain('--file');
    expect(mucua.lines(/POST .*blog/)).toEqual([]);
  });
});

describe('artigo edit', () => {
  it.each(['md5', 'opaque'])(
    'replaces the text through a lost reply, and follows its front matter (%s)',
    async (hash) => {
      const typed = TEXT.replace('Festa', 'Festa grande').replace('abre', 'fecha');
      const { mucua, bbx, ref, stored, textOf } = await setUp({ typed }, { hash });
      mucua.faults.set({ match: SEND_TEXT, do: 'lose-reply' });
      expect((await bbx(`artigo edit ${ref}`, typing('typed'))).code).toBe(0);
      expect(stored()).toMatchObject({
        title: 'Festa grande',
        tags: ['a', 'b'],
        content: [{ path: 'festa.md' }],
      });
      expect([textOf(), mucua.lines(SEND_TEXT).length]).toEqual([typed, 1]);
    },
  );

  it('does not take the old text for the new one that a proxy refused', async () => {
    const { mucua, bbx, ref, textOf } = await setUp({ typed: 'novo' }, { hash: 'opaque' });
    mucua.faults.set({ match: SEND_TEXT, do: 502 });
    expect((await bbx(`artigo edit ${ref} --file typed --wait 0.05`)).code).toBe(0);
    expect(textOf()).toBe('novo');
  });

  it('writes nothing for an untouched text, and opens no editor for fields', async () => {
    const { mucua, bbx, ref, stored } = await setUp();
    expect((await bbx(`artigo edit ${ref}`, { env: { VISUAL: 'true', EDITOR: 'false' } })).code).toBe(0);
    expect(mucua.lines(/(PUT|POST) .*blog/)).toEqual([]);
    await bbx(`artigo edit ${ref} --author Zé`, { env: { EDITOR: 'false' } });
    expect(stored().author).toBe('Zé');
  });

  it('keeps both texts when someone else saved meanwhile', async () => {
    const { mucua, bbx, ref, stored, textOf } = await setUp({ typed: 'mine' });
    const theirs = () =>
      void mucua.db.put('blog', {
        ...stored(),
        content: [mucua.state.keepBytes('festa.md', Buffer.from('theirs'))],
      });
    mucua.faults.set({ match: /GET .*blog\/artigo/, skip: 1, do: theirs });
    const { code, stderr } = await bbx(`artigo edit ${ref}`, typing('typed'));
    expect([code, keptIn(stderr), textOf()]).toEqual([1, 'mine', 'theirs']);
  });

  it('reads a file from Windows, and asks before an attachment replaces another', async () => {
    const files = { 'old.txt': Buffer.from('canção', 'latin1'), 'a/f.jpg': '1', 'b/f.jpg': '2' };
    const { mucua, bbx, ref, stored, textOf } = await setUp(files);
    await bbx(`artigo edit ${ref} --file old.txt`);
    expect(textOf()).toBe('canção');
    await bbx(`artigo attach ${ref} a/f.jpg`);
    expect((await bbx(`artigo attach ${ref} b/f.jpg`)).stderr).toContain('--yes');
    await bbx(`artigo attach ${ref} b/f.jpg --yes`);
    expect(String(mucua.bytesOf(stored().content[1]))).toBe('2');
    await bbx(`artigo detach ${ref} f.jpg --yes`);
    expect(stored().content).toHaveLength(1);
  });
});
