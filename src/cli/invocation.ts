import { Failure } from '../domain/failure.js';
import { explain } from '../present/explain.js';
import type { Words } from '../present/i18n.js';
import { safeLine } from '../present/safe.js';
import type { Settings } from '../store/settings.js';
import type { Store } from '../store/store.js';
import type { ConnectionRequest } from '../usecases/connect.js';
import type { Connection } from '../usecases/core/connection.js';
import { type Host, isOverSsh } from '../usecases/core/host.js';
import { type Choices, chooseTarget, type Target } from '../usecases/core/target.js';
import type { CommandDefinition } from './definition.js';
import type { GlobalOptions } from './global-options.js';
import type { OptionList, OptionsOf } from './options.js';
import type { Output } from './output.js';

export interface ScreensRequest {
  connection: Connection;
  words: Words;
  settings: Settings;
  isSlow: boolean;
  route?: string;
}

/** The other front end. `main` hands it in, since neither imports the other. */
export type OpenScreens = (request: ScreensRequest) => Promise<void>;

export interface Surroundings {
  host: Host;
  store: Store;
  settings: Settings;
  words: Words;
  output: Output;
  options: GlobalOptions;
  args: string[];
  /** The whole command table. */
  root: CommandDefinition;
  openScreens: OpenScreens;
}

/** All that a command is given. `List` is its own options. */
export type Invocation<List extends OptionList = []> = Context & { options: OptionsOf<List> };

interface Context extends Surroundings {
  choices: Choices;
  /** No animation, and progress at most once a second. */
  isSlow: boolean;
  /** The mucua that the flags, variables and profile name, if any. */
  target(overrides?: Choices): Target | undefined;
  /** Opened on first use, and closed for you. With `overrides`, a separate one. */
  connection(overrides?: Choices): Promise<Connection>;
  /** The same, but its events print nothing: for the screens, and for commands that report on them. */
  silentConnection(overrides?: Choices): Promise<Connection>;
  close(): Promise<void>;
}

const QUIET_OUTAGE_SECONDS = 5;
const OUTAGE_REMINDER_MS = 60_000;

export function createInvocation(surroundings: Surroundings): Invocation {
  const { host, store, settings, words, output, options } = surroundings;
  const choices = choicesFrom(options);
  const opened: Connection[] = [];
  let usual: Promise<Connection> | undefined;
  let remindedAt = -Infinity;
  let hasToldOfCopy = false;

  const target = (overrides?: Choices): Target | undefined =>
    chooseTarget({ ...choices, ...overrides }, host, settings);

  const onTrace: ConnectionRequest['onTrace'] = ({ method, url, outcome, milliseconds }) =>
    output.aside(safeLine(`* ${method} ${url} -> ${outcome} (${milliseconds} ms)`));

  function reportEvents(connection: Connection): Connection {
    connection.events.on('outage', ({ failure, secondsLeft }) => {
      if (secondsLeft <= QUIET_OUTAGE_SECONDS || performance.now() - remindedAt < OUTAGE_REMINDER_MS) return;
      remindedAt = performance.now();
      output.note(
        `${explain(failure, words).message} ${words.t('output.waiting', { seconds: secondsLeft })}`,
      );
    });
    connection.events.on('copy', (copiedAt) => {
      if (hasToldOfCopy) return;
      hasToldOfCopy = true;
      output.copiedAt = copiedAt;
      if (connection.choices.offline) output.note(words.t('catalog.from_copy', { copiedAt }));
      else output.warn(words.t('catalog.fell_back', { copiedAt }));
    });
    connection.session.subscribe(
      (change) => change === 'expiry' && output.warn(words.t('output.session_ended')),
    );
    return connection;
  }

  async function silentConnection(overrides?: Choices): Promise<Connection> {
    const chosen = target(overrides);
    if (!chosen) throw new Failure('no_server', {});
    const { connect } = await import('../usecases/connect.js');
    const connection = await connect({
      host,
      store,
      target: chosen,
      choices: { ...choices, ...overrides },
      onTrace: options.debug ? onTrace : undefined,
    });
    opened.push(connection);
    return connection;
  }

  return {
    ...surroundings,
    choices,
    isSlow: options.slow || (!options.noSlow && (settings.slow ?? isOverSsh(host.env))),
    target,
    connection: (overrides) =>
      overrides
        ? silentConnection(overrides).then(reportEvents)
        : (usual ??= silentConnection().then(reportEvents)),
    silentConnection,
    async close() {
      await Promise.all(opened.map((connection) => connection.close()));
    },
  };
}

function choicesFrom(options: GlobalOptions): Choices {
  const { server, profile, demo, galaxia, mucua, caFile, trust, insecure, offline, timeout, wait } = options;
  const limits = { timeoutSeconds: timeout, waitSeconds: wait };
  return { server, profile, demo, galaxia, mucua, caFile, trust, insecure, offline, ...limits };
}
