import type { ReactNode } from 'react';
import { widthOf } from '../../present/columns.js';
import { useApp, useScreen, useWatched } from '../kit/context.js';
import { Lines } from '../kit/lines.js';
import type { KeyHelp } from '../state/keyboard.js';

const GAP = '  ';

/** The keys that apply. When they do not all fit, the screen's last ones give way: `?` lists them. */
export function Footer(): ReactNode {
  const { style, width } = useScreen();
  const hints = useWatched(useApp().keyboard.help).filter(({ hint }) => hint);
  const lineOf = (shown: KeyHelp[]): string =>
    shown.map(({ keys, label }) => `${keys} ${style.dim(label)}`).join(GAP);

  const own = hints
    .filter(({ isGlobal }) => !isGlobal)
    .sort((first, second) => Number(second.keys === 'enter') - Number(first.keys === 'enter'));
  const global = hints.filter(({ isGlobal }) => isGlobal);
  while (widthOf(lineOf([...own, ...global])) > width && own.length + global.length > 1) {
    // Of the global keys, the last to stay is `?`.
    const spare = global.findLastIndex(({ keys }) => keys !== '?');
    if (global.length > 2 || (own.length <= 2 && spare >= 0)) global.splice(spare, 1);
    else own.pop();
    if (own.length === 0 && spare < 0) break;
  }
  return <Lines lines={[lineOf([...own, ...global])]} />;
}
