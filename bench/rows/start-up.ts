import { medians } from '../medians.js';
import type { Row } from '../report.js';
import { startMucua } from '../rig/mucua.js';
import { BARE_NODE, loggedInUser } from '../rig/programs.js';
import type { Rig } from '../rig/rig.js';
import { Terminal } from '../rig/terminal.js';

const ROUNDS = 21;

export async function* startUp(rig: Rig): AsyncGenerator<Row> {
  const bbx = await loggedInUser(rig, await startMucua(rig, 72));
  const { node, version, search, frame } = await medians(ROUNDS, {
    node: () => rig.time(BARE_NODE),
    version: () => rig.time(bbx('--version')),
    search: () => rig.time(bbx('search', '--json')),
    async frame() {
      const terminal = new Terminal(rig, bbx());
      return terminal.firstFrame().finally(() => terminal.quit('q'));
    },
  });
  const baseline = { name: 'node -e 0', value: node };
  yield { work: 'bbx --version', value: version, unit: 'ms', baseline, limit: 2 };
  yield { work: 'bbx search --json', value: search, unit: 'ms', baseline, limit: 9 };
  yield { work: 'First frame', value: frame, unit: 'ms', baseline, limit: 13 };
}
