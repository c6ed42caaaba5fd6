// npm run bench -- [NAME…] [--port N]. See docs/performance.md.
import { parseArgs } from 'node:util';
import { headingLines, isMet, type Row, rowLine } from './report.js';
import { Rig } from './rig/rig.js';
import { largeFile } from './rows/large-file.js';
import { offlineSearch } from './rows/offline-search.js';
import { refresh } from './rows/refresh.js';
import { screenBytes } from './rows/screen-bytes.js';
import { smallFiles } from './rows/small-files.js';
import { startUp } from './rows/start-up.js';
import { uploadOnScreen } from './rows/upload-on-screen.js';

const BENCHMARKS: Record<string, (rig: Rig, port?: number) => AsyncIterable<Row>> = {
  'small-files': smallFiles,
  'large-file': largeFile,
  'start-up': startUp,
  'screen-bytes': screenBytes,
  'upload-on-screen': uploadOnScreen,
  'offline-search': offlineSearch,
  refresh,
};
const EXIT = { missed: 1, usage: 2, interrupted: 130 };

const { names, port } = request();
// Exiting runs each rig's clean-up, which dying by the signal would not.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(signal, () => process.exit(EXIT.interrupted));

console.log(headingLines().join('\n'));
for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
  if (names.length > 0 && !names.includes(name)) continue;
  const rig = new Rig();
  try {
    for await (const row of benchmark(rig, port)) {
      console.log(rowLine(row));
      if (!isMet(row)) process.exitCode = EXIT.missed;
    }
  } finally {
    rig.close();
  }
}

function request(): { names: string[]; port?: number } {
  try {
    const { positionals, values } = parseArgs({
      allowPositionals: true,
      options: { port: { type: 'string' } },
    });
    const unknown = positionals.find((name) => !Object.hasOwn(BENCHMARKS, name));
    if (unknown) throw new Error(`There is no benchmark named ${unknown}.`);
    if (values.port === undefined) return { names: positionals };
    const port = Number(values.port);
    if (!/^\d+$/.test(values.port) || port < 1 || port > 65_535) throw new Error('--port takes 1 to 65535.');
    return { names: positionals, port };
  } catch (error) {
    console.error((error as Error).message);
    console.error(`Usage: npm run bench -- [${Object.keys(BENCHMARKS).join(' | ')}]… [--port N]`);
    process.exit(EXIT.usage);
  }
}
