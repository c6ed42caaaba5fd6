// npm run bench -- [NAME…] [--port N]. See docs/performance.md.
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { headingLines, isMet, type Row, rowLine } from './report.js';
import { Rig } from './rig/rig.js';

type Benchmark = (rig: Rig, port?: number) => AsyncIterable<Row>;

/** Each file of `rows` exports one benchmark, which takes the file's name. */
const BENCHMARKS = readdirSync(new URL('rows', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));
const EXIT = { missed: 1, usage: 2, interrupted: 130 };

const { names, port } = request();
// Exiting runs each rig's clean-up, which dying by the signal would not.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(signal, () => process.exit(EXIT.interrupted));

console.log(headingLines().join('\n'));
for (const name of BENCHMARKS) {
  if (names.length > 0 && !names.includes(name)) continue;
  const exported = (await import(`./rows/${name}.js`)) as Record<string, Benchmark>;
  const [benchmark] = Object.values(exported);
  const rig = new Rig();
  try {
    for await (const row of benchmark?.(rig, port) ?? []) {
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
    const unknown = positionals.find((name) => !BENCHMARKS.includes(name));
    if (unknown) throw new Error(`There is no benchmark named ${unknown}.`);
    if (values.port === undefined) return { names: positionals };
    const port = Number(values.port);
    if (!/^\d+$/.test(values.port) || port < 1 || port > 65_535) throw new Error('--port takes 1 to 65535.');
    return { names: positionals, port };
  } catch (error) {
    console.error((error as Error).message);
    console.error(`Usage: npm run bench -- [${BENCHMARKS.join(' | ')}]… [--port N]`);
    process.exit(EXIT.usage);
  }
}
