import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BatchCluster, Task } from 'batch-cluster';
import { Failure, isFailure } from '../../domain/failure.js';
import { lastLine, type ProgramOptions, requireProgram, startProgram } from './program.js';
import { watch } from './time-limit.js';

/**
 * With -stay_open, ExifTool would wait for ever after bbx was killed, so it looks for its parent every second.
 * This also takes the place of the user's own configuration, which could make one computer's copies differ from another's.
 */
const CONFIGURATION = `use POSIX ();
my $parent = getppid();
my $look = POSIX::SigAction->new(sub { exit 1 if getppid() != $parent; alarm 1 }, POSIX::SigSet->new, POSIX::SA_RESTART);
$look->safe(1);
POSIX::sigaction(POSIX::SIGALRM, $look);
alarm 1;
1;
`;
/** Between the entries of a list. */
export const LIST_MARK = ' <|> ';
/** Values are read and written alike: unconverted, on one line, and with no regard for small faults. */
const COMMON = ['-n', '-m', '-ec', '-sep', LIST_MARK, '-api', 'LargeFileSupport=1'];

/** `value` has one character for each byte, and C's escapes, so that it can be written back as it was. */
export interface Tag {
  group: string;
  name: string;
  value: string;
}

/** A file below the tool's folder. A whole path could hold `%d`, which ExifTool expands, or a line break. */
export interface Subject {
  path: string;
  size: number;
}

/** One ExifTool for many files, since starting it costs half a second. A stuck or dead one fails one request. */
export class ExifTool {
  /** Its standard error. In a pipe, a late warning would be taken for the next request's. */
  readonly #complaints: string;
  /** Starts the names of its own files, since two may share a folder. */
  readonly #name = `exiftool-${randomUUID()}`;
  #cluster: BatchCluster | undefined;
  #isClosed = false;
  #child: ChildProcess | undefined;
  #asked: Task<string> | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly folder: string,
    private readonly options: ProgramOptions,
  ) {
    requireProgram('exiftool', options.env);
    this.#complaints = join(folder, `${this.#name}.errors`);
    options.signal?.addEventListener('abort', this.close);
  }

  async read({ path, size }: Subject, args: string[]): Promise<Tag[]> {
    const { said } = await this.#ask(['-args', '-G1', '-a', '-e', ...args, path], size);
    return said.split('\n').flatMap((line) => {
      const [, group, name = '', value = ''] = /^-([\w-]+):([\w-]+)=(.*)$/s.exec(line) ?? [];
      return group ? { group, name, value } : [];
    });
  }

  /** Writes `to`, which must not exist, and gives ExifTool's complaint. Only reading the copy proves anything. */
  async copy({ path, size }: Subject, to: string, args: string[]): Promise<string> {
    const { complaint } = await this.#ask([...args, '-o', to, path], size);
    return complaint.replace(` - ${path}`, '').replace(/^Error: /, '');
  }

  readonly close = (): void => {
    this.options.signal?.removeEventListener('abort', this.close);
    this.#isClosed = true;
    this.#asked?.reject(new Failure('interrupted', {}));
    this.#stop();
  };

  /** The cluster goes too: it would start one that dies at once again and again. */
  #stop(): void {
    this.#child?.kill('SIGKILL');
    void this.#cluster?.end(false);
    this.#cluster = this.#child = undefined;
  }

  #newCluster(): BatchCluster {
    return new BatchCluster({
      processFactory: () => this.#start(),
      versionCommand: '-ver\n-execute\n',
      pass: /^\{ready\}\r?\n/m,
      fail: /(?!)/,
      // The limits are ours, since they follow the file's size and stand still while bbx is paused.
      spawnTimeoutMillis: 0,
      maxProcAgeMillis: 0,
      maxTasksPerProcess: Infinity,
      minDelayBetweenSpawnMillis: 0,
      streamFlushMillis: 0,
    });
  }

  #start(): ChildProcess {
    const configuration = join(this.folder, `${this.#name}.config`);
    writeFileSync(configuration, CONFIGURATION);
    const errors = openSync(this.#complaints, 'a');
    try {
      const args = ['-config', configuration, '-stay_open', 'True', '-@', '-', '-common_args', ...COMMON];
      const stdio = ['pipe' as const, 'pipe' as const, errors];
      // With no signal: the cluster removes the listener that its error would need.
      const child = startProgram('exiftool', args, { env: this.options.env, cwd: this.folder, stdio });
      child.stdin?.setDefaultEncoding('latin1');
      child.stdout?.setEncoding('latin1');
      const onEnd = (): unknown => this.#child === child && this.#asked?.reject(new Error('ended'));
      child.on('error', onEnd).on('exit', onEnd);
      return (this.#child = child);
    } finally {
      closeSync(errors);
    }
  }

  #ask(args: string[], bytes: number): Promise<{ said: string; complaint: string }> {
    const asking = this.#turn.then(async () => {
      if (this.options.signal?.aborted || this.#isClosed) throw new Failure('interrupted', {});
      writeFileSync(this.#complaints, '');
      const task = (this.#asked = new Task([...args, '-execute', ''].join('\n'), (said) => said));
      const stop = watch({ bytes }, (seconds) =>
        task.reject(new Failure('program_stuck', { program: 'exiftool', seconds })),
      );
      try {
        const said = await (this.#cluster ??= this.#newCluster()).enqueueTask(task);
        return { said, complaint: this.#complaint() };
      } catch (error) {
        this.#stop();
        if (isFailure(error)) throw error;
        throw new Failure('program_broken', { program: 'exiftool', detail: this.#complaint() });
      } finally {
        stop();
      }
    });
    this.#turn = asking.catch(() => undefined);
    return asking;
  }

  #complaint(): string {
    return lastLine(readFileSync(this.#complaints, 'utf8'));
  }
}
