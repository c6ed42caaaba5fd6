import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Failure, isFailure } from '../../domain/failure.js';
import type { Host } from '../../engine/target.js';
import { decodeText } from '../../files/text.js';
import { foldersFrom } from '../../store/folders.js';
import { keepWriting, type Writing } from '../../store/writings.js';

const USUAL_EDITOR = '"$(command -v editor || command -v nano || echo vi)"';

/** What was written. It stays at `path` until `discard`: call that once the mucua has it. */
export interface EditedText extends Writing {
  text: string;
}

export function chosenEditor({ env }: Host): string | undefined {
  return env.VISUAL?.trim() || env.EDITOR?.trim() || undefined;
}

/** Opens `text` in the user's editor and blocks until it ends. The terminal must be out of raw mode. */
export async function editText(
  host: Host,
  text: string,
  format: 'markdown' | 'html' = 'markdown',
): Promise<EditedText> {
  const writing = keepWriting(foldersFrom(host.env), format === 'html' ? 'artigo.html' : 'artigo.md', text);
  const program = chosenEditor(host);
  // The variable is a command line, as for git. The path travels as an argument, never as shell text.
  const { status } = spawnSync('/bin/sh', ['-c', `${program ?? USUAL_EDITOR} "$@"`, 'editor', writing.path], {
    cwd: host.cwd,
    env: host.env,
    stdio: [host.stdin.isTTY ? 0 : 'ignore', host.stdout.isTTY ? 1 : 2, 2],
  });
  const bytes = readFileSync(writing.path);
  const isUntouched = bytes.equals(Buffer.from(text));
  if (status === 0) return { ...writing, text: isUntouched ? text : await decodeText(bytes) };
  if (!isUntouched) throw new Failure('editor_failed', { path: writing.path });
  writing.discard();
  throw new Failure('program_failed', {
    program: program ?? 'vi',
    variable: host.env.VISUAL ? 'VISUAL' : 'EDITOR',
  });
}

/**
 * `editText` for a text that is not sent yet. What was saved counts even if the editor ended badly, as it does
 * when the link drops under it; its file then stays too.
 */
export async function editDraft(host: Host, text: string, format?: 'markdown' | 'html'): Promise<EditedText> {
  try {
    return await editText(host, text, format);
  } catch (error) {
    if (!isFailure(error, 'editor_failed')) throw error;
    const { path } = error.facts;
    return { path, text: await decodeText(readFileSync(path)), discard: () => undefined };
  }
}
