import type { ReactNode } from 'react';
import { detailLines, wrap } from '../../../present/columns.js';
import { VERSION } from '../../../version.js';
import { useApp, useScreen } from '../../kit/context.js';
import { Detail } from '../../kit/detail.js';

export function AboutScreen(): ReactNode {
  const { site, target } = useApp().connection;
  const { t, style } = useScreen();
  const width = Math.min(useScreen().width, 76);
  const paragraphs = [
    t('about.baobaxia'),
    t('about.words'),
    t('about.bbx'),
    ...(target.isPractice ? [t('about.practice')] : []),
  ];
  const facts = detailLines(
    [
      [t('field.mucua'), site],
      [t('about.version'), `bbx ${VERSION}`],
      [t('about.licence'), 'GPL-3.0-or-later'],
    ],
    width,
    style,
  );
  return (
    <Detail
      title={t('route.about')}
      lines={[...paragraphs.flatMap((text) => [...wrap(text, width), '']), ...facts]}
    />
  );
}
