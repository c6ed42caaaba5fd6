import chalk from 'chalk';
import { Box } from 'ink';
import { type ReactNode, useEffect, useMemo } from 'react';
import type { App } from '../app.js';
import {
  AppContext,
  RoomContext,
  useApp,
  useScreen,
  useUsername,
  useWatched,
  VisitContext,
} from '../kit/context.js';
import { LoginForm } from '../screens/setup/login.js';
import type { Current } from '../state/navigation.js';
import { Footer } from './footer.js';
import { useGlobalKeys } from './global-keys.js';
import { Header } from './header.js';
import { Overlay } from './overlay.js';
import { Settler } from './settler.js';
import { Status } from './status.js';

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
  const { visit, Screen } = current;
  const { terminal } = useApp();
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
  const isBarred = useUsername() === undefined && visit.route.members;
  const title = t(isBarred ? 'route.login' : visit.route.title);
  useEffect(() => terminal.setTitle(`${title} · bbx`), [terminal, title]);
  useGlobalKeys(current);

  return (
    <VisitContext value={visit}>
      <RoomContext value={room}>
        <Box flexDirection="column" paddingLeft={1} width={room.width + 1} flexShrink={0}>
          <Header section={visit.route.section} />
          <Box flexDirection="column" height={room.height} overflowY="hidden">
            {isBarred ? (
              <LoginForm key={-visit.id} reason={t(visit.route.title)} />
            ) : (
              <Screen key={visit.id} params={visit.params} />
            )}
            <Overlay />
          </Box>
          <Status />
          <Footer />
        </Box>
      </RoomContext>
    </VisitContext>
  );
}
