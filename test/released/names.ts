import { ROOT_COMMAND } from '../../src/cli/commands/table.js';
import { longName } from '../../src/cli/definition.js';
import { GLOBAL_OPTIONS } from '../../src/cli/global-options.js';
import { FAILURE_KINDS } from '../../src/domain/failure.js';
import * as sdk from '../../src/sdk/index.js';

function namesUnder(command, parent = '') {
  const path = `${parent} ${command.name}`.trim();
  const flags = (command.options ?? []).map((option) => `${path} --${longName(option)}`);
  return [path, ...flags, ...(command.commands ?? []).flatMap((child) => namesUnder(child, path))];
}

/** What programs may rely on, as `names.txt` lists it. Lines are added there at a release, and never removed. */
export function publicNames() {
  return [
    ...GLOBAL_OPTIONS.map((option) => `--${longName(option)}`),
    ...namesUnder(ROOT_COMMAND),
    ...Object.entries(FAILURE_KINDS).map(([kind, { exit }]) => `error ${kind} exits ${exit}`),
    ...Object.keys(sdk)
      .sort()
      .map((name) => `export ${name}`),
  ];
}
