import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { Failure } from '../domain/failure.js';
import { fold } from '../domain/text.js';
import { MAX_SECRET_BYTES, readLimited } from '../files/small-file.js';
import type { Invocation } from './invocation.js';

type Asker = Pick<Invocation, 'host' | 'options' | 'output' | 'words'>;

export function canPrompt({ host }: Asker): boolean {
  return Boolean(host.stdin.isTTY && host.stderr.isTTY);
}

/** Without a terminal it fails, naming `flag` as the way to answer. */
export function ask(asker: Asker, question: string, flag: string, { secret = false } = {}): Promise<string> {
  if (!canPrompt(asker)) return Promise.reject(new Failure('needs_flag', { flag }));
  const { stdin, stderr, signal } = asker.host;
  asker.output.progress?.clear();
  const silence = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: stdin, output: secret ? silence : stderr, terminal: true, signal });
  if (secret) stderr.write(`${question} `);

  return new Promise((resolve, reject) => {
    let answer: string | undefined;
    reader.on('SIGINT', () => reader.close());
    reader.on('close', () => {
      if (secret || answer === undefined) stderr.write('\n');
      if (answer === undefined) reject(new Failure('interrupted', {}));
      else resolve(answer);
    });
    reader.question(`${question} `, (typed) => {
      answer = typed;
      reader.close();
    });
  });
}

export async function agrees(asker: Asker, question: string, flag: string): Promise<boolean> {
  const answer = await ask(asker, `${question} ${asker.words.t('prompt.yes_no')}`, flag);
  return /^(y|yes|s|si|sim)$/.test(fold(answer.trim()));
}

/** For what cannot be undone: passes on `--yes` or a yes, and fails otherwise. */
export async function confirm(asker: Asker, question: string): Promise<void> {
  asker.output.tellGathered();
  if (!asker.options.yes && !(await agrees(asker, question, '--yes'))) throw new Failure('declined', {});
}

export function readStandardInput({ host }: Asker, limit: number = MAX_SECRET_BYTES): Promise<Buffer> {
  const interrupted = new Promise<never>((_, reject) => {
    host.signal.addEventListener('abort', () => reject(new Failure('interrupted', {})), { once: true });
  });
  return Promise.race([readLimited(host.stdin, 'stdin', limit), interrupted]);
}
