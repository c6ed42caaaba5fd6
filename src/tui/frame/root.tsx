import chalk from 'chalk';
import { Box } from 'ink';
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useState } from 'react';
import { fit, truncate, widthOf, wrap } from '../../present/columns.js';
import { safeLine } from '../../present/safe.js';
import type { App, Flash } from '../app.js';
import { Busy } from '../kit/busy.js';
import {
  AppContext,
  RoomContext,
  useApp,
  useKeys,
  useScreen,
  useUsername,
  useVisit,
  useWatched,
  VisitContext,
} from '../kit/context.js';
import { jobLine } from '../kit/job-text.js';
import { Lines, spread } from '../kit/lines.js';
import { type Section, SECTIONS } from '../routes/route.js';
import { isActive } from '../state/jobs.js';
import type { KeyHelp } from '../state/keyboard.js';
import type { Current } from '../state/navigation.js';
import { useGlobalKeys } from './global-keys.js';
import { Overlay } from './overlay.js';

// Ink's widgets draw their cursor with chalk, which guesses from the environment. The painter decides instead.
chalk.level = 1;

/** The header and its rule, the status line and the footer. */
const FRAME_ROWS = 4;
const LEAST_ROOM = { width: 24, height: 7 };

export function Root({ app }: { app: App }): ReactNode {
  const current = useWatched(app.navigation.current);
  return (
    <AppContext value={app}>
      {current && <Frame current={current} />}
      <Settler />
    </AppContext>
  );
}

function Frame({ current }: { current: Current }): ReactNode {
  const { visit, Screen, Login } = current;
  const { terminal, navigation } = useApp();
  const { t } = useScreen();
  const { columns, rows } = useWatched(terminal.size);
  const room = useMemo(
    () => ({
      width: Math.max(LEAST_ROOM.width, columns - 2),
      height: Math.max(LEAST_ROOM.height, rows - FRAME_ROWS),
    }),
    [columns, rows],
  );
  // The login stands in for a members-only screen, which then carries on with all that it held.
  const isBarred = useUsername() === undefined && Login !== undefined;
  // What the welcome leads to is not yet about any mucua either.
  const isBare = visit.route.isBare ?? navigation.behind?.route.isBare;
  const title = t(isBarred ? 'route.login' : visit.route.title);
  useEffect(() => terminal.setTitle(`${title} · bbx`), [terminal, title]);
  useGlobalKeys(current);

  return (
    <VisitContext value={visit}>
      <RoomContext value={room}>
        <Box flexDirection="column" paddingLeft={1} width={room.width + 1} flexShrink={0}>
          {isBare ? <Lines lines={['', '']} /> : <Header section={visit.route.section} />}
          <Box flexDirection="column" height={room.height} overflowY="hidden">
            {isBarred ? (
              <Login key={-visit.id} reason={t(visit.route.title)} />
            ) : (
              <Screen key={visit.id} params={visit.params} />
            )}
            <Overlay />
          </Box>
          <Status />
          <Footer canGoBack={current.canGoBack} />
        </Box>
      </RoomContext>
    </VisitContext>
  );
}

/**
 * Tells the dispatcher when React has caught up. Drawn last, its effect runs after every other of the same
 * update, Ink's widgets' included, so the next key meets their new state.
 */
function Settler(): ReactNode {
  const { keyboard } = useApp();
  const [waiting, setWaiting] = useState<(() => void)[]>([]);
  useLayoutEffect(() => {
    const before = keyboard.settle;
    keyboard.settle = () =>
      new Promise((resolve) => setImmediate(() => setWaiting((others) => [...others.slice(-8), resolve])));
    return () => void (keyboard.settle = before);
  }, [keyboard]);
  useEffect(() => waiting.forEach((resolve) => resolve()), [waiting]);
  return null;
}

const BRAND = 'Baobáxia';
const TAB_GAP = '   ';
const LEAST_WIDTH_FOR_BRAND = 70;

/** The top navigation, with the mucua and the user always in view. */
function Header({ section }: { section: Section | undefined }): ReactNode {
  const { connection, watch, terminal } = useApp();
  const { t, style, width } = useScreen();
  const { username, isOffline } = useWatched(watch.standing);

  const tabs = SECTIONS.map((each) => ({ text: t(`route.${each}`), isActive: each === section }));
  const brand = width >= LEAST_WIDTH_FOR_BRAND ? BRAND + TAB_GAP : '';
  const left =
    style.bold(brand) +
    tabs
      .map(({ text, isActive }) => (isActive ? style.accent(style.bold(text)) : style.dim(text)))
      .join(TAB_GAP);

  const { isPractice, name } = connection.target;
  const who = ` · ${truncate(username || t('frame.visitor'), 16)}`;
  const offline = isOffline ? `${t('frame.offline')} · ` : '';
  const place = truncate(
    isPractice ? t('demo.name') : (name ?? new URL(connection.site).host),
    width - widthOf(left + offline + who) - 2,
  );
  const right = style.bad(offline) + (isPractice ? style.accent(place) : style.dim(place)) + style.dim(who);

  // The rule thickens under the section, which shows it without colour too.
  const rule = [brand, ...tabs.flatMap(({ text }) => [text, TAB_GAP])].map((text, index) =>
    tabs[(index - 1) / 2]?.isActive
      ? style.accent((terminal.isAscii ? '=' : '━').repeat(widthOf(text)))
      : style.dim('─'.repeat(widthOf(text))),
  );
  const rest = style.dim('─'.repeat(Math.max(0, width - widthOf(left + TAB_GAP))));
  return <Lines lines={[spread(left, right, width), rule.join('') + rest]} />;
}

const KEY_GAP = '  ';

/** The keys that apply. When they do not all fit, the screen's last ones give way. The menu, `?` and the way out stay. */
function Footer({ canGoBack }: { canGoBack: boolean }): ReactNode {
  const { style, width } = useScreen();
  const hints = useWatched(useApp().keyboard.help).filter(({ hint }) => hint);
  const lineOf = (some: KeyHelp[]): string =>
    some.map(({ keys, label }) => `${keys} ${style.dim(label)}`).join(KEY_GAP);

  const own = hints
    .filter(({ isGlobal }) => !isGlobal)
    .sort((first, second) => Number(second.keys === 'enter') - Number(first.keys === 'enter'));
  const global = hints.filter(({ isGlobal }) => isGlobal);
  const givingWay = [
    ...global.filter(({ keys }) => keys === ':' || (keys === 'q' && canGoBack)),
    ...own.filter(({ keys }) => keys !== 'esc').reverse(),
  ];
  let shown = [...own, ...global];
  for (const hint of givingWay)
    if (widthOf(lineOf(shown)) > width) shown = shown.filter((each) => each !== hint);
  return <Lines lines={[lineOf(shown)]} />;
}

/** One line for whatever matters most now: a result, the session, a transfer, or the age of the offline copy. */
function Status(): ReactNode {
  const { app, words, style, width, t } = useScreen();
  const { route } = useVisit();
  const flash = useWatched(app.flash);
  const { notice, copiedAt } = useWatched(app.watch.standing);
  const isTroubled = useWatched(app.isTroubled);
  const job = useWatched(app.jobs.all).findLast(isActive);
  const playing = useWatched(app.playing);
  const warning = notice && t(`session.${notice}`);
  const line = (text: string, paint: (text: string) => string): ReactNode => (
    <Lines lines={[paint(truncate(text, width))]} />
  );

  if (flash?.tone === 'busy')
    return flash.stop ? <Wait label={flash.text} stop={flash.stop} /> : <Busy label={flash.text} />;
  if (flash) return <Message flash={flash} warning={warning} />;
  if (warning) return line(warning, style.accent);
  if (job && !route.showsJobs) return line(jobLine(job, words), style.dim);
  if (playing) return line(`♪ ${t('play.playing', { title: playing.title })}`, style.accent);
  return line(copiedAt && !isTroubled ? t('frame.copy', { copiedAt }) : '', style.dim);
}

function Wait({ label, stop }: { label: string; stop(): void }): ReactNode {
  useKeys([{ keys: ['escape'], label: useScreen().t('key.stop'), hint: true, run: stop }], 'overlay');
  return <Busy label={label} />;
}

/** A long message grows upwards, over the screen, so that all of it can be read. It never hides a warning. */
function Message({ flash: { tone, text, next }, warning }: { flash: Flash; warning?: string }): ReactNode {
  const { style, width, height } = useScreen();
  const [mark, paint] =
    tone === 'good' ? ['✓ ', style.good] : tone === 'bad' ? ['✗ ', style.bad] : ['', style.accent];
  const indent = ' '.repeat(mark.length);
  const rowsOf = (paragraph: string, lead: string): string[] =>
    wrap(safeLine(paragraph), width - mark.length).map(
      (row, index) => (index === 0 ? lead : indent) + fit(row, width - mark.length),
    );
  const rows = [
    ...rowsOf(text, mark).map(paint),
    ...(next ? rowsOf(next, indent).map(style.dim) : []),
    ...(warning ? [style.accent(fit(warning, width))] : []),
  ];
  const lines = (rows.length > 1 ? [style.dim('─'.repeat(width)), ...rows] : rows).slice(0, height);
  return (
    <Box marginTop={1 - lines.length} flexShrink={0}>
      <Lines lines={lines} />
    </Box>
  );
}
