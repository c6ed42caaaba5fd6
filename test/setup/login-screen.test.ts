import { describe, expect, it, vi } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { openScreens } from '../support/screens.js';

function controlTime() {
  vi.useFakeTimers({
    toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date'],
    shouldAdvanceTime: true,
  });
}

/** A step of the clock that starts no request of its own, so none can time out in it. */
async function skip(screen, seconds) {
  const check = vi.spyOn(screen.app.watch, 'check').mockResolvedValue();
  await vi.advanceTimersByTimeAsync(seconds * 1000);
  const checks = check.mock.calls.length;
  check.mockRestore();
  return checks;
}

async function loggedIn(behaviour = {}) {
  const mucua = await startMucua(behaviour);
  const screen = await openScreens(mucua, { as: 'ana' });
  await screen.sees(/still empty/);
  return { mucua, screen };
}

it('refreshes the session from under a dialog, where its notice shows too', async () => {
  const { screen } = await loggedIn();
  await screen.press('m', 'ctrl+r');
  await screen.sees(/Menu[^]*✓ Session refreshed/);
});

it('never lets a message hide the warning that the session is expiring', async () => {
  controlTime();
  const { screen } = await loggedIn({ tokenSeconds: 200 });
  await screen.press('ctrl+r');
  await screen.sees(/✓ Session refreshed/);
  await skip(screen, 100);
  await screen.sees(/Session is expiring soon!/);
});

describe('logging in', () => {
  it('names what is missing beside each field, then a wrong password, and saves a good login', async () => {
    const mucua = await startMucua();
    const user = newUser({ mucua });
    const screen = await openScreens(mucua, { user, route: 'login' });
    await screen.press('ctrl+s');
    expect(screen.text()).toMatch(/Username.*Username is missing!\n.*Password.*Password is missing!/);

    await screen.type('ana\rerrada\r');
    await screen.sees(/ana\n.*▸ Password \* *\n[^]*Incorrect username or password/);
    await screen.type('semente\r');
    await screen.sees(/· ana\n[^]*Logged in as ana/);
    await expect.poll(async () => (await user('whoami --json')).code).toBe(0);
    expect(screen.frames.join()).not.toContain('semente');
  });

  it('takes a token from the Nextcloud page', async () => {
    const mucua = await startMucua();
    const page = await (await fetch(`${mucua.url}/api/v2/login/nextcloud`)).text();
    const screen = await openScreens(mucua, { route: 'login' });
    await screen.press('ctrl+n');
    await screen.sees(/api\/v2\/login\/nextcloud/);
    await screen.type(`\x1b[200~${/access_token: ([^<]+)/.exec(page)[1]}\x1b[201~\r`);
    await screen.sees(/Logged in as ana/);
  });

  it('shows members’ entries only to members, and forgets private items at logout', async () => {
    const mucua = await startMucua();
    mucua.addMidia('Segredo', { is_public: false });
    const screen = await openScreens(mucua, { as: 'ana' });
    await screen.sees(/Segredo/);
    await screen.press('m');
    expect(screen.text()).toMatch(/Log out/);
    expect(screen.text()).toContain('Upload files');
    await screen.choose('Log out');
    await screen.sees(/visitor[^]*still empty/);
    await screen.press('m');
    expect(screen.text()).toContain('Log in');
    expect(screen.text()).not.toContain('Upload files');
  });
});

describe('the session', () => {
  it('warns under 120 seconds without repainting by the second, and can be refreshed', async () => {
    controlTime();
    const { mucua, screen } = await loggedIn({ tokenSeconds: 200 });
    await skip(screen, 60);
    expect(screen.text()).not.toContain('expiring');
    await skip(screen, 25);
    await screen.sees(/Session is expiring soon!.*Refresh session/);
    const frames = screen.frames.length;
    await skip(screen, 30);
    expect(screen.frames).toHaveLength(frames);

    await screen.press('ctrl+r');
    await screen.sees(/Session refreshed/);
    expect(mucua.lines(/refresh_token/)).toHaveLength(1);
    expect(screen.app.watch.standing.get().notice).toBeUndefined();
  });

  it('logs out at expiry, by the mucua’s clock', async () => {
    controlTime();
    const { screen } = await loggedIn({ tokenSeconds: 200, clockOffsetSeconds: -86_400 });
    await skip(screen, 150);
    expect(screen.text()).toContain('· ana');
    await skip(screen, 55);
    await screen.sees(/visitor[^]*Your session has ended/);
  });

  it('checks every five minutes, and gives notice after an hour', async () => {
    controlTime();
    const { screen } = await loggedIn({ tokenSeconds: 86_400 });
    expect(await skip(screen, 3610)).toBe(12);
    await screen.sees(/Your session is almost expiring. Please do login again/);
  });

  it('logs out when the check on a route change is refused', async () => {
    const { mucua, screen } = await loggedIn();
    mucua.behaviour.clockOffsetSeconds = 7200;
    await screen.press('m');
    await screen.choose('About');
    await screen.sees(/visitor[^]*Rede Mocambos[^]*Your session has ended/);
  });

  it('shows "offline" and keeps the login when the check never arrives, without delaying the screen', async () => {
    const { mucua, screen } = await loggedIn();
    let release;
    const until = new Promise((resolve) => (release = resolve));
    mucua.faults.set({ match: /logged/, do: () => until.then(() => new Response('', { status: 502 })) });
    await screen.press('m');
    await screen.choose('About');
    expect(screen.text()).toContain('Rede Mocambos');
    release();
    await screen.sees(/offline · .* · ana/);
    await screen.press('tab');
    await screen.stopsSeeing(/offline/);
  });
});

describe('the frame', () => {
  it('switches language at once and remembers it', async () => {
    const mucua = await startMucua();
    const screen = await openScreens(mucua);
    await screen.press('m');
    await screen.choose('Language');
    await screen.choose('Italiano');
    await screen.sees(/Archivio +Blog +Mappa/);
    await expect.poll(async () => (await screen.user('config get locale')).stdout).toBe('it-IT\n');

    await screen.press('m');
    await screen.choose('Lingua');
    await screen.choose('Auwe');
    await screen.sees(/Acervo[^]*Auwe depende de quem fala/);
  });

  it('lists every key under ?, and moves once for each arrow in one read', async () => {
    const screen = await openScreens(await startMucua());
    await screen.press('?');
    expect(screen.text()).toMatch(/1–4 +filter by type/);
    await screen.type('?m\x1b[B\x1b[B\x1b[B\x1b[A\x1b[A');
    expect(screen.selected()).toBe('Blog');
  });
});
