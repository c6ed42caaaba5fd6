import { describe, expect, it } from 'vitest';
import { picture } from '../../src/demo/seed/media.js';
import { matchRoute } from '../../src/tui/routes/route.js';
import { ROUTES } from '../../src/tui/routes/table.js';
import { newUser } from '../support/bbx.js';
import { clientFor, startMucua } from '../support/mucua.js';
import { openScreens, pasted } from '../support/screens.js';

it.each([
  ['', 'route.archive'],
  ['/it-IT/home', 'route.archive'],
  ['about', 'route.about'],
  ['archive/mucua/m', 'route.archive'],
  ['archive/jongo/galaxia/g', 'route.archive'],
  ['createartigo', 'route.new_artigo'],
  ['blog/jongo/mucua/m', 'route.blog'],
  ['blog/g/m/a', 'route.artigo'],
  ['blog/g/m/a/edit', 'route.edit_artigo'],
  ['creategalaxia', 'route.new_galaxia'],
  ['galaxias', 'directory.galaxias'],
  ['galaxia/g', 'route.galaxia'],
  ['galaxia/g/edit', 'route.edit_galaxia'],
  ['createmidia', 'route.upload'],
  ['https://mucua.example/base/pt-BR/midia/g/m/a', 'route.midia'],
  ['midia/g/m/a/edit', 'route.edit_midia'],
  ['mucuas', 'directory.mucuas'],
  ['g/mucua/m', 'field.mucua'],
  ['g/mucua/m/edit', 'route.edit_mucua'],
  ['createmocambola', 'route.sign_up'],
  ['mocambola', 'route.own_profile'],
  ['mocambola/edit', 'route.edit_profile'],
  ['mocambola/ana', 'route.mocambola'],
  ['mocambola/g/m/ana', 'route.mocambola'],
  ['mocambola/g/m/ana/edit', 'route.edit_profile'],
  ['mocambola/recovery_password', 'route.recovery'],
  ['mapa', 'route.mapa'],
  ['https://mucua.example/login', 'route.login'],
])('the website’s route %j has its screen', (path, title) => {
  expect(matchRoute(ROUTES, path)?.route.title).toBe(title);
});

describe('galaxias and mucuas', () => {
  it('lead from the list to a profile, its mucuas and its archive', async () => {
    const screen = await openScreens(await startMucua({ seeded: true }), { route: 'galaxias' });
    await screen.sees(/Cantorias/);
    await screen.press('j', 'enter');
    await screen.sees(/Default mucua +Porto Imaginário/);
    await screen.moveTo('Mucuas');
    await screen.press('enter');
    await screen.sees(/▸ Quintal de Treino/);
    await screen.press('enter');
    await screen.sees(/Quintal de Treino +mucua/);
    await screen.press('escape', 'escape');
    await screen.moveTo('Mucuas');
    await screen.press('up', 'up', 'enter');
    await screen.sees(/Galaxia: Cantorias[^]*of 18/);
  });

  it('can be made the default', async () => {
    const mucua = await startMucua();
    const screen = await openScreens(mucua, { route: 'galaxias' });
    await screen.sees(/Cantorias/);
    await screen.press('j', 'u');
    await screen.sees(/Cantorias +default[^]*mucua Porto Imaginário/);
    expect((await screen.user('config get galaxia')).stdout.trim()).toBe(mucua.db.all('galaxias')[1].smid);
  });

  it.each(['galaxia', 'mucua'])('a %s is created, then edited', async (kind) => {
    const mucua = await startMucua();
    const screen = await openScreens(mucua, { route: `create${kind}`, as: 'ana' });
    await screen.type('Ribeira\x13');
    await screen.choose('Create');
    await screen.sees(/Rotas[^]*Created the/);
    await screen.press('e');
    await screen.sees(/Name \*/);
    await screen.fill({ Description: 'Do vale' });
    await screen.press('ctrl+s');
    await screen.sees(/Do vale[^]*Rotas/);
    expect(mucua.db.all(`${kind}s`).at(-1)).toMatchObject({
      name: 'Ribeira',
      description: 'Do vale',
      is_public: true,
    });
  });
});

describe('administering', () => {
  it('adds a rota, syncs over it, and processes a pedido', async () => {
    const mucua = await startMucua({ seeded: true });
    const screen = await openScreens(mucua, { route: `galaxia/${mucua.home.galaxia_smid}`, as: 'ana' });
    await screen.sees(/Rotas/);
    await screen.moveTo('Rotas');
    await screen.press('enter');
    await screen.sees(/no rotas/);
    await screen.type('avizinha\rssh://git@porto.example/viveiro\r');
    await screen.sees(/▸ vizinha +ssh:/);

    await screen.press('escape', 'up', 'up', 'enter');
    await screen.sees(/Viveiro synced in .*more midias/);
    const arrived = mucua.db.all('acervo').at(-1);
    mucua.db.put('pedidos', {
      ...mucua.home,
      smid: 'p1',
      saber_smid: arrived.smid,
      hash_sum: arrived.content[0].hash_sum,
      status: 'pending',
      created: arrived.created,
    });
    await screen.press('down', 'enter');
    await screen.sees(new RegExp(`${arrived.title} +pending`));
    await screen.press('p');
    await screen.sees(/There are no pedidos[^]*1 pedido processed/);
    expect(mucua.db.get('acervo', arrived.smid).is_local).toBe(true);

    await screen.press('escape', 'down', 'enter');
    await screen.sees(/▸ vizinha/);
    await screen.press('x');
    await screen.choose('Remove');
    await screen.sees(/no rotas/);
  });

  it('shows the public key, and authorizes another only after asking', async () => {
    const mucua = await startMucua();
    const key = `ssh-ed25519 ${Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20'), Buffer.alloc(32, 7)]).toString('base64')} porto`;
    const screen = await openScreens(mucua, { route: 'keys', as: 'ana' });
    await screen.sees(/ssh-ed25519 AAAA[^]*SHA256:[^]*No keys are authorized/);
    await screen.type(`a${pasted('-----BEGIN OPENSSH PRIVATE KEY-----')}\r`);
    await screen.sees(/✗.*private/);
    expect(screen.text()).not.toContain('OPENSSH');
    await screen.type(`${pasted(key)}\r`);
    await screen.sees(/Authorize this key\?/);
    expect(mucua.db.all('keys')).toEqual([]);
    await screen.choose('Authorize');
    await screen.sees(/▸ porto +SHA256:/);
  });
});

describe('mocambolas', () => {
  it('sign up, with the form’s complaints beside the fields and no password in the draft', async () => {
    const mucua = await startMucua();
    const screen = await openScreens(mucua, { route: 'createmocambola' });
    await screen.fill({ Username: 'dita', Password: 'segredo', again: 'outro', 'E-mail': 'dita' });
    await screen.press('ctrl+s');
    expect(screen.text()).toMatch(/Password again.*✗[^]*E-mail: field is invalid/);
    await screen.close();

    const again = await openScreens(mucua, { user: screen.user });
    await again.sees(/Username \* +dita\n.*Password \*\s*\n/);
    await again.fill({ 'E-mail': 'dita@example.org', 'Password *': 'segredo', again: 'segredo' });
    await again.press('ctrl+s');
    await again.sees(/Log in[^]*The account dita was created/);
    await again.type('dita\rsegredo\r');
    await again.sees(/Logged in as dita/);
  });

  it('are listed and shown, with a monogram for an avatar', async () => {
    const screen = await openScreens(await startMucua(), { route: 'mocambolas' });
    await screen.sees(/bento +Bento Exemplo/);
    await screen.press('j', 'enter');
    await screen.sees(/│ {3}B {3}│ +E-mail +bento@example.org/);
  });

  it('change their recovery question, which then needs its answer', async () => {
    const mucua = await startMucua();
    const screen = await openScreens(mucua, { route: 'mocambola/edit', as: 'ana' });
    await screen.sees(/\[ Save \]/);
    await screen.fill({ question: 'Qual rio?' });
    await screen.press('ctrl+s');
    expect(screen.selected()).toMatch(/answer.*Required field/);
    await screen.type('Doce\x13');
    await screen.sees(/Saved/);
    const proof = await screen.app.connection.client.mocambolas.recover(mucua.home, 'ana', 'Doce');
    expect(proof).toBeTruthy();
  });

  it('edit their profile, picture and password', async () => {
    const mucua = await startMucua();
    const user = newUser({ mucua, files: { 'eu.jpg': picture(2) } });
    const screen = await openScreens(mucua, { user, route: 'mocambola', as: 'ana' });
    await screen.sees(/Ana Exemplo/);
    await screen.press('e');
    await screen.sees(/\[ Save \]/);
    await screen.type('\x15Ana do Quintal\x13');
    await screen.sees(/Ana do Quintal +mocambola/);

    await screen.press('f', 'enter');
    await screen.sees(/eu\.jpg/);
    await screen.choose('eu.jpg');
    await screen.sees(/Picture +eu\.jpg/);
    await screen.press('p');
    await screen.sees(/▀{4}/);

    await screen.type('ssemente\rnova\rnova\r');
    await screen.sees(/The password of ana was changed/);
    await expect(clientFor(mucua.url).session.login('ana', 'nova')).resolves.toBeTypeOf('string');
  });

  it('are asked again before a picture goes for good', async () => {
    const mucua = await startMucua();
    const account = () => mucua.db.all('mocambolas').find(({ username }) => username === 'ana');
    mucua.db.put('mocambolas', { ...account(), content: [mucua.state.keepBytes('eu.jpg', picture(2))] });
    const screen = await openScreens(mucua, { route: 'mocambola', as: 'ana' });
    await screen.sees(/Picture +eu\.jpg/);
    await screen.press('f');
    await screen.sees(/Delete eu\.jpg/);
    await screen.press('down', 'enter');
    await screen.sees(/Cancel/);
    await screen.press('down', 'enter');
    await screen.sees(/anyway, for good/);
    expect(account().content).toHaveLength(1);
    await screen.press('down', 'enter');
    await expect.poll(() => account().content, { timeout: 10_000 }).toEqual([]);
  });

  it('recover a password by their question', async () => {
    const mucua = await startMucua();
    const screen = await openScreens(mucua, { route: 'login' });
    await screen.type('\x06bento\r');
    await screen.sees(/Qual é a sua árvore\?[^]*New password[^]*Password again/);
    await screen.type('ipê\rnova\rnova\r');
    await screen.sees(/Log in[^]*The password of bento was changed/);
    await expect(clientFor(mucua.url).session.login('bento', 'nova')).resolves.toBeTypeOf('string');
  });
});
