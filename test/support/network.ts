import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startPracticeMucua } from '../../src/demo/server.js';
import { newUser } from './bbx.js';
import { scratchFolder } from './mucua.js';

/** Practice mucuas that are strangers to each other, and an admin with a profile for each. */
export async function startNetwork(members = ['quintal', 'porto'], { behaviour = {}, files = {} } = {}) {
  const bbx = newUser({ files: { senha: 'semente\n', ...files } });
  const mucuas = {};
  for (const member of members) {
    const requests = [];
    const onRequest = (request) => requests.push(request);
    const server = await startPracticeMucua({
      folder: scratchFolder(),
      empty: true,
      member,
      behaviour,
      onRequest,
    });
    onTestFinished(() => server.close());
    const uri = `${server.url.replace('http://', 'ssh://bbx@')}/{galaxia}`;
    mucuas[member] = { ...server, db: server.mucua.db, uri, requests };
    await bbx(`profiles add ${server.url} --profile ${member}`);
    await bbx(`config set username ana --profile ${member}`);
    await bbx(['config', 'set', 'password-file', join(bbx.cwd, 'senha'), '--profile', member]);
  }
  const link = (a, b, flags = '--yes', options = {}) =>
    bbx(`mucuas link ${a} ${b} --uri ${mucuas[b].uri} --back-uri ${mucuas[a].uri} ${flags}`, options);
  return { bbx, link, ...mucuas };
}
