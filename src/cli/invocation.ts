import { Failure } from '../domain/failure.js';
import type { ConnectionRequest } from '../engine/connect.js';
import type { Connection } from '../engine/connection.js';
import { type Choices, chooseTarget, type Host, isOverSsh, type Target } from '../engine/target.js';
import type { Words } from '../present/i18n.js';
import { safeLine } from '../present/safe.js';
import type { ScreensRequest } from '../present/screens-request.js';
import type { Settings } from '../store/settings.js';
import type { Store } from '../store/store.js';
import type { CommandDefinition, OptionList, OptionsOf } from './definition.js';
import type { GlobalOptions } from './global-options.js';
import type { Output } from './output.js';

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
  t: Words['t'];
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

export function createInvocation(surroundings: Surroundings): Invocation {
  const { host, store, settings, output, options } = surroundings;
  const choices = choicesFrom(options);
  const opened: Connection[] = [];
  let usual: Promise<Connection> | undefined;

  const target = (overrides?: Choices): Target | undefined =>
    chooseTarget({ ...choices, ...overrides }, host, settings);

  const onTrace: ConnectionRequest['onTrace'] = ({ method, url, outcome, milliseconds }) =>
    output.aside(safeLine(`* ${method} ${url} -> ${outcome} (${milliseconds} ms)`));

  async function silentConnection(overrides?: Choices): Promise<Connection> {
    const chosen = target(overrides);
    if (!chosen) throw new Failure('no_server', {});
    output.mucua = chosen.name ?? chosen.profile.server.replace(/^\w+:\/\//, '');
    const { connect } = await import('../engine/connect.js');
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

  async function shownConnection(overrides?: Choices): Promise<Connection> {
    const [connection, { withEventsShown }] = await Promise.all([
      silentConnection(overrides),
      import('./events.js'),
    ]);
    return withEventsShown(invocation, connection);
  }

  const invocation: Invocation = {
    ...surroundings,
    t: surroundings.words.t,
    choices,
    isSlow: options.slow || (!options.noSlow && (settings.slow ?? isOverSsh(host.env))),
    target,
    connection: (overrides) => (overrides ? shownConnection(overrides) : (usual ??= shownConnection())),
    silentConnection,
    async close() {
      output.progress?.clear();
      output.tellGathered();
      await Promise.all(opened.map((connection) => connection.close()));
    },
  };
  return invocation;
}

function choicesFrom(options: GlobalOptions): Choices {
  const { server, profile, demo, galaxia, mucua, caFile, trust, insecure, offline, timeout, wait } = options;
  const limits = { timeoutSeconds: timeout, waitSeconds: wait, parallel: options.parallel };
  return { server, profile, demo, galaxia, mucua, caFile, trust, insecure, offline, ...limits };
}
