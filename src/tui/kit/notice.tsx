import { Box } from 'ink';
import { type ReactNode, useLayoutEffect } from 'react';
import { EXIT } from '../../domain/exit.js';
import type { Failure } from '../../domain/failure.js';
import { wrap } from '../../present/columns.js';
import { advise } from './advice.js';
import { Busy } from './busy.js';
import { useApp, useKeys, useScreen } from './context.js';
import { Lines } from './lines.js';
import type { Load } from './use-load.js';

const MOST_NOTICE_WIDTH = 68;

function Centred({ height, children }: { height?: number; children: ReactNode }): ReactNode {
  const room = useScreen();
  return (
    <Box height={height ?? room.height} flexShrink={0} alignItems="center" justifyContent="center">
      {children}
    </Box>
  );
}

/** A sentence in the middle of an otherwise empty place, and what to do about it. */
export function Notice({
  text,
  hint,
  isBad,
  height,
}: {
  text: string;
  hint?: string;
  isBad?: boolean;
  height?: number;
}): ReactNode {
  const { style } = useScreen();
  const width = Math.min(useScreen().width, MOST_NOTICE_WIDTH);
  const headline = wrap(isBad ? `✗ ${text}` : text, width).map(isBad ? style.bad : style.bold);
  return (
    <Centred height={height}>
      <Lines lines={hint ? [...headline, ...wrap(hint, width).map(style.dim)] : headline} />
    </Centred>
  );
}

/** The loading and error states of a `Load` that has nothing to show yet. */
export function Pending({
  load,
  height,
  label,
}: {
  load: Pick<Load<unknown>, 'failure' | 'reload'>;
  label?: string;
  height?: number;
}): ReactNode {
  const { t } = useScreen();
  if (load.failure) return <Trouble failure={load.failure} retry={load.reload} height={height} />;
  return (
    <Centred height={height}>
      <Busy label={label ?? t('screen.loading')} />
    </Centred>
  );
}

function Trouble({
  failure,
  retry,
  height,
}: {
  failure: Failure;
  retry(): void;
  height?: number;
}): ReactNode {
  const { words, t } = useScreen();
  const { navigation, isTroubled } = useApp();
  useLayoutEffect(() => {
    isTroubled.set(true);
    return () => isTroubled.set(false);
  }, [isTroubled]);
  const { message, next } = advise(failure, words);
  const needsLogin = failure.exitCode === EXIT.login && failure.kind !== 'not_allowed';
  useKeys([
    {
      keys: ['enter'],
      label: t('route.login'),
      hint: true,
      when: needsLogin,
      run: () => navigation.go('login'),
    },
    { keys: ['r'], label: t('key.retry'), hint: true, run: retry },
  ]);
  return <Notice text={message} hint={needsLogin ? undefined : next} height={height} isBad />;
}

/** Draws `children` once there is a value. A failure replaces it: an item may have gone meanwhile. */
export function Loaded<T>({ load, children }: { load: Load<T>; children(value: T): ReactNode }): ReactNode {
  return load.value === undefined || load.failure ? <Pending load={load} /> : children(load.value);
}
