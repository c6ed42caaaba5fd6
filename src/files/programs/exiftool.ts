import type { ChildProcess } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../domain/failure.js';
import { isList, isObject, parseJson } from '../../domain/json.js';
import { lastLine, type ProgramOptions, startProgram } from './program.js';

/** Every tag that can hold a position, in any group. */
const POSITION_TAGS = [
  '*Latitude',
  '*Longitude',
  '*GPSLat*',
  '*GPSLon*',
  '*GPSCoordinates*',
  'LocationInformation',
];
const REMOVALS = [
  'gps:all',
  'xmp:*gps*',
  'xmp:*Latitude',
  'xmp:*Longitude',
  'GPSCoordinates',
  'LocationInformation',
];
/** Pictures and clips inside a JPEG, which have tags of their own. */
const INNER_REMOVALS = ['trailer:all', 'mpf:all', 'ifd1:all', 'PhotoshopThumbnail'];
/** They say nothing without the number that they qualify. */
const NO_POSITION = /Ref$/;

/**
 * With -stay_open, ExifTool would wait for ever after bbx was killed. This also takes the place of the user's own
 * configuration, which could make one computer's copies differ from another's.
 */
const CONFIGURATION = `my $parent = getppid(); $SIG{ALRM} = sub { exit 1 if getppid() != $parent; alarm 1 }; alarm 1; 1;\n`;

interface Answer {
  stdout: string;
  stderr: string;
}

/** One ExifTool for many files, since starting it costs half a second. Paths must be absolute and of one line. */
export class ExifTool {
  #child: ChildProcess | undefined;

  constructor(
    private readonly folder: string,
    private readonly options: ProgramOptions,
  ) {}

  /** The tags that hold a position, those of inner pictures and of a video's track included. */
  async positionsIn(path: string): Promise<string[]> {
    const tags = POSITION_TAGS.map((tag) => `-${tag}`);
    const { stdout, stderr } = await this.#ask(['-json', '-n', '-a', '-G3:1', '-ee3', '-m', ...tags, path]);
    const json = parseJson(stdout);
    const found = isList(json) ? json[0] : undefined;
    if (!isObject(found)) {
      if (/Unknown file type|File format error/.test(stderr)) return [];
      throw new Failure('program_broken', { program: 'exiftool', detail: lastLine(stderr) });
    }
    const isPosition = ([tag, value]: [string, unknown]): boolean =>
      tag !== 'SourceFile' && !NO_POSITION.test(tag) && /[1-9]/.test(JSON.stringify(value));
    return Object.entries(found).flatMap((pair) => (isPosition(pair) ? pair[0] : []));
  }

  /** By its content, such as `JPEG` or `PDF`. */
  async typeOf(path: string): Promise<string> {
    return (await this.#ask(['-fast3', '-s3', '-FileType', path])).stdout.trim();
  }

  /** Writes `to`, which must not exist, and gives ExifTool's complaint. Only reading the copy proves it clean. */
  async copyWithoutPosition(from: string, to: string, { dropsInner = false } = {}): Promise<string> {
    const removals = [...REMOVALS, ...(dropsInner ? INNER_REMOVALS : [])].map((tag) => `-${tag}=`);
    const { stderr } = await this.#ask(['-m', ...removals, '-o', to, from]);
    return lastLine(stderr)
      .replace(` - ${from}`, '')
      .replace(/^Error: /, '');
  }

  close(): void {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }

  #start(): ChildProcess {
    const configuration = join(this.folder, 'exiftool.config');
    writeFileSync(configuration, CONFIGURATION);
    const common = ['-common_args', '-api', 'LargeFileSupport=1'];
    const args = ['-config', configuration, '-stay_open', 'True', '-@', '-', ...common];
    const child = startProgram('exiftool', args, this.options);
    // Every way of ending is met as `close`.
    for (const source of [child, child.stdin]) source?.on('error', () => undefined);
    for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8');
    return child.on('close', () => (this.#child = this.#child === child ? undefined : this.#child));
  }

  #ask(args: string[]): Promise<Answer> {
    if (this.options.signal?.aborted) throw new Failure('interrupted', {});
    const child = (this.#child ??= this.#start());
    const READY = '{ready}\n';
    return new Promise<Answer>((done, fail) => {
      const said: Answer = { stdout: '', stderr: '' };
      const onClose = (): void =>
        fail(
          this.options.signal?.aborted
            ? new Failure('interrupted', {})
            : new Failure('program_broken', { program: 'exiftool', detail: lastLine(said.stderr) }),
        );
      child.once('close', onClose);
      for (const stream of ['stdout', 'stderr'] as const) {
        child[stream]?.removeAllListeners('data').on('data', (text: string) => {
          said[stream] += text;
          if (!said.stdout.endsWith(READY) || !said.stderr.endsWith(READY)) return;
          child.off('close', onClose);
          done({ stdout: said.stdout.slice(0, -READY.length), stderr: said.stderr.slice(0, -READY.length) });
        });
      }
      child.stdin?.write([...args, '-echo4', READY.trim(), '-execute', ''].join('\n'));
    });
  }
}
