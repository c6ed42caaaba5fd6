import { Box } from 'ink';
import { type ReactNode, useMemo } from 'react';
import { saveInProfile } from '../../../features/setup/profiles.js';
import { fit, widthOf, wrap } from '../../../present/columns.js';
import { wordsFor } from '../../../present/i18n.js';
import { useKept, useKeys, useScreen, useSelectionStyle } from '../../kit/context.js';
import { Lines } from '../../kit/lines.js';
import { chooseLanguage, setLanguage, systemLocale } from './language.js';

const MOST_WIDTH = 62;
const BAOBAB = [
  String.raw` \\|/ \|/ \|// `,
  String.raw`--\\__\|/__//--`,
  String.raw`    \     /    `,
  String.raw`    |     |    `,
  String.raw`  _/       \_  `,
];

interface Choice {
  name: 'system' | 'explore' | 'connect' | 'language';
  label: string;
  note: string;
  run(): unknown;
}

/** The first screen on a computer where nothing is saved. */
export function WelcomeScreen(): ReactNode {
  const { app, words, t, style, ...room } = useScreen();
  // Opened by its route on a real mucua, it must never call that one fictional.
  const usual = app.connection.target.isPractice ? 'explore' : 'connect';
  const [selected, select] = useKept<Choice['name']>('choice', usual);
  const bar = useSelectionStyle();
  const system = systemLocale(app);
  const theirs = useMemo(() => system && wordsFor(system), [system]);

  async function explore(): Promise<void> {
    app.navigation.switchTo('archive');
    app.say('plain', t('welcome.exploring', { username: app.connection.session.username }));
    // Now that something is saved, the welcome does not come again.
    await saveInProfile(app.connection, {});
  }

  const choices: Choice[] = [
    { name: 'explore', label: t('welcome.explore'), note: t('welcome.explore_note'), run: explore },
    {
      name: 'connect',
      label: t('route.connect'),
      note: t('welcome.connect_note'),
      run: () => app.navigation.go('connect'),
    },
    {
      name: 'language',
      label: t('menu.language'),
      note: 'Português, English, Español…',
      run: () => chooseLanguage(app).then(() => select(usual)),
    },
  ];
  if (usual !== 'explore') choices.shift();
  if (theirs && theirs.locale !== words.locale) {
    const run = (): Promise<void> => (select(usual), setLanguage(app, theirs.locale));
    choices.unshift({ name: 'system', label: theirs.t('welcome.in_this_language'), note: '', run });
  }
  const index = choices.findIndex(({ name }) => name === selected);
  const move = (step: number) => () => select(choices.at((index + step) % choices.length)?.name ?? usual);
  useKeys([
    { keys: ['enter'], label: t('key.choose'), hint: true, run: () => choices[index]?.run() },
    { keys: ['down', 'j', 'tab'], label: t('key.move'), shown: '↑ ↓', hint: true, run: move(1) },
    { keys: ['up', 'k', 'shift+tab'], run: move(-1) },
    { keys: ['q'], label: t('key.quit'), hint: true, run: () => app.ending.set('quit') },
    { keys: ['text', 'escape', 'ctrl+z'], run: () => undefined },
  ]);

  const width = Math.min(room.width, MOST_WIDTH);
  const centred = (line: string): string => ' '.repeat(Math.max(0, (width - widthOf(line)) >> 1)) + line;
  const labelWidth = Math.max(...choices.map(({ label }) => widthOf(label))) + 3;
  const text = [
    centred(style.bold(t('welcome.title'))),
    '',
    ...wrap(t('welcome.what'), width).map(centred),
    '',
    ...choices.map(({ name, label, note }) => {
      const [left, right] = [fit(label, labelWidth), fit(note, width - labelWidth - 2)];
      return name === selected ? bar(`▸ ${left}${right}`) : `  ${left}${style.dim(right)}`;
    }),
  ];
  const tree =
    text.length + BAOBAB.length < room.height ? [...BAOBAB.map(centred).map(style.accent), ''] : [];
  return (
    <Box height={room.height} flexShrink={0} alignItems="center" justifyContent="center">
      <Box width={width} flexDirection="column">
        <Lines lines={[...tree, ...text]} />
      </Box>
    </Box>
  );
}
