import type { ReactNode } from 'react';
import { truncate, widthOf } from '../../present/columns.js';
import { useApp, useScreen, useWatched } from '../kit/context.js';
import { Lines, spread } from '../kit/lines.js';
import { type Section, SECTIONS } from '../routes/route.js';

const BRAND = 'Baobáxia';
const GAP = '   ';
const LEAST_WIDTH_FOR_BRAND = 70;

/** The top navigation, with the mucua and the user always in view. */
export function Header({ section }: { section: Section | undefined }): ReactNode {
  const { connection, watch, terminal } = useApp();
  const { t, style, width } = useScreen();
  const { username, isOffline } = useWatched(watch.standing);

  const tabs = SECTIONS.map((each) => ({ text: t(`route.${each}`), isActive: each === section }));
  const brand = width >= LEAST_WIDTH_FOR_BRAND ? BRAND + GAP : '';
  const left =
    style.bold(brand) +
    tabs.map(({ text, isActive }) => (isActive ? style.accent(style.bold(text)) : style.dim(text))).join(GAP);

  const { isPractice, name } = connection.target;
  const who = ` · ${truncate(username || t('frame.visitor'), 16)}`;
  const offline = isOffline ? `${t('frame.offline')} · ` : '';
  const place = truncate(
    isPractice ? t('demo.name') : (name ?? new URL(connection.site).host),
    width - widthOf(left + offline + who) - 2,
  );
  const right = style.bad(offline) + (isPractice ? style.accent(place) : style.dim(place)) + style.dim(who);

  // The rule thickens under the section, which shows it without colour too.
  const rule = [brand, ...tabs.flatMap(({ text }) => [text, GAP])].map((text, index) =>
    tabs[(index - 1) / 2]?.isActive
      ? style.accent((terminal.isAscii ? '=' : '━').repeat(widthOf(text)))
      : style.dim('─'.repeat(widthOf(text))),
  );
  const rest = style.dim('─'.repeat(Math.max(0, width - widthOf(left + GAP))));
  return <Lines lines={[spread(left, right, width), rule.join('') + rest]} />;
}
