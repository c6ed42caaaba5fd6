import { describe, expect, test } from 'vitest';
import { startAdmin } from '../support/admin.js';
import { publicKey } from '../support/ssh-keys.js';

describe('pedidos', () => {
  test('asks once for each file of a search that has no local copy, in any galaxia', async () => {
    const { bbx, mucua, addDistant } = await startAdmin();
    addDistant('Jongo um', { files: { 'a.jpg': 'a', 'b.jpg': 'b' } });
    addDistant('Jongo dois', { galaxia_smid: mucua.db.all('galaxias')[1].smid });
    addDistant('Farinhada');
    mucua.addMidia('Jongo daqui', { files: { 'c.jpg': 'c' } });
    const results = async () => (await bbx('pedidos add --search jongo')).rows.map((row) => row[1]);
    expect(await results()).toEqual(['requested', 'requested']);
    expect(await results()).toEqual(['pending', 'pending']);
    expect((await bbx('pedidos list')).rows).toHaveLength(3);
    expect((await bbx('pedidos list --galaxia cantorias', { terminal: true })).stdout).toMatch(
      /Created\n\w+ +Jongo dois +pending .*\n$/,
    );

    expect((await bbx('pedidos process --json')).json).toEqual({ processed: 3, pending: 0 });
    expect(mucua.db.all('acervo').filter((item) => !item.is_local)).toMatchObject([{ title: 'Farinhada' }]);
  });

  test('says what became of each reference, and needs to be told what to ask for', async () => {
    const { bbx, mucua, addDistant } = await startAdmin();
    const run = await bbx([
      'pedidos',
      'add',
      'nenhum',
      mucua.addMidia('Perto').ref,
      addDistant('Longe').slug,
      '--json',
    ]);
    expect([run.code, run.json.items.map(({ result }) => result)]).toEqual([
      3,
      ['failed', 'local', 'requested'],
    ]);
    expect((await bbx('pedidos add nenhum')).code).toBe(5);
    expect((await bbx('pedidos add')).code).toBe(2);
  });

  test('--force asks for a file that the record calls local', async () => {
    const { bbx, mucua, addDistant } = await startAdmin();
    const { ref } = addDistant('Sumida', { is_local: true });
    expect((await bbx(`pedidos add ${ref} --force`)).rows).toEqual([[ref, 'requested', 'Sumida']]);
    expect(mucua.db.all('pedidos')).toHaveLength(1);
  });

  test('withdraws by pedido or by item, and nothing when one id is wrong', async () => {
    const { bbx, mucua, addDistant } = await startAdmin();
    const items = ['Um', 'Dois', 'Três'].map((title) => addDistant(title));
    await bbx('pedidos add --all');
    const [{ smid }] = mucua.db.all('pedidos').filter(({ saber_smid }) => saber_smid === items[0].smid);
    expect((await bbx(`pedidos remove ${smid} nenhum`)).code).toBe(5);
    expect((await bbx(`pedidos remove ${smid} ${items[1].ref}`)).stderr).toBe('2 pedidos withdrawn.\n');
    expect(mucua.db.all('pedidos')).toMatchObject([{ saber_smid: items[2].smid }]);
  });

  test('looks rather than resends after a lost reply', async () => {
    const { bbx, mucua, addDistant } = await startAdmin();
    mucua.faults.set(
      { match: /copy/, do: 'lose-reply' },
      { match: /process/, do: 504 },
      { match: /process/, do: 'lose-reply' },
    );
    expect((await bbx(`pedidos add ${addDistant('Longe').ref}`)).code).toBe(0);
    expect(mucua.db.all('pedidos')).toHaveLength(1);
    expect((await bbx('pedidos process --wait 0')).code).toBe(6);
    expect(await bbx('pedidos process --quiet')).toMatchObject({ code: 0, stderr: '' });
    expect(mucua.lines(/process/)).toHaveLength(2);
  });
});

describe('keys', () => {
  test('one mucua’s key is piped to another, once', async () => {
    const [here, there] = [await startAdmin(), await startAdmin()];
    // A practice mucua's key comes from its name.
    here.mucua.state.member = 'porto';
    const { stdout: stdin, stderr } = await there.bbx('keys show');
    expect((await here.bbx('keys add - --json', { stdin })).error.kind).toBe('needs_flag');
    expect((await here.bbx('keys add - --yes', { stdin })).code).toBe(0);
    const again = await here.bbx('keys add - --json', { stdin: stdin.replace('quintal', 'outro') });
    expect(again.json.items).toMatchObject([{ result: 'skipped' }]);
    expect((await here.bbx('keys list')).rows).toEqual([
      [/SHA256:\S+/.exec(stderr)[0], 'ssh-ed25519', 'quintal-de-treino'],
    ]);
  });

  test('shows the fingerprint and asks first, and survives a lost reply', async () => {
    const { bbx, mucua } = await startAdmin(
      {},
      { files: { 'a.pub': Buffer.from(`\uFEFF${publicKey(1)}\r\n`, 'utf16le') } },
    );
    const refused = await bbx('keys add a.pub', { terminal: true, answers: ['n'] });
    expect([refused.code, mucua.db.all('keys')]).toEqual([2, []]);
    expect(refused.stderr).toMatch(/SHA256:\S{43} vizinha/);
    mucua.faults.set({ match: /POST .*keys/, do: 'lose-reply' });
    expect((await bbx('keys add a.pub', { terminal: true, answers: ['y'] })).code).toBe(0);
    expect(mucua.db.all('keys')).toMatchObject([{ key: publicKey(1) }]);
  });

  test('a private key is neither sent nor shown', async () => {
    const { bbx, mucua } = await startAdmin();
    const run = await bbx('keys add - --yes --debug', {
      stdin: '-----BEGIN OPENSSH PRIVATE KEY-----\nsegredo',
    });
    expect([run.code, mucua.requests]).toEqual([2, []]);
    expect(run.stderr).not.toContain('segredo');
  });
});

describe('rotas', () => {
  test('adding twice is harmless, and a name is never repointed in silence', async () => {
    const { bbx, mucua } = await startAdmin();
    for (const name of ['porto', 'porto', 'outro'])
      expect((await bbx(`rotas add ${name} a@b:c`)).code).toBe(0);
    expect((await bbx('rotas add porto a@b:d --json')).error.kind).toBe('rota_exists');
    expect((await bbx('rotas list')).rows).toEqual([['porto', 'a@b:c', mucua.db.all('galaxias')[0].name]]);
    expect((await bbx('rotas remove porto')).stderr).toContain('a@b:c');
    expect([(await bbx('rotas remove porto')).code, mucua.db.all('rotas')]).toEqual([5, []]);
  });

  test('a “success” that changed nothing is a failure', async () => {
    const { bbx, mucua } = await startAdmin();
    mucua.faults.set({ match: /POST .*rota/, do: () => Response.json({ detail: 'success' }) });
    expect((await bbx('rotas add porto a@b:c --json')).error.kind).toBe('change_not_shown');
  });
});
