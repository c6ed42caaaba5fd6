import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../src/files/programs/program.js';
import { scratchFolder } from './mucua.js';

export const WITH_PROGRAMS = { PATH: process.env.PATH };

/** For `describe.skipIf`. It says what is skipped. */
export function lacks(what, ...programs) {
  const missing = programs.filter((name) => !findProgram(name, process.env));
  if (missing.length > 0)
    process.stderr.write(`Skipped the tests of ${what}: ${missing.join(' and ')} not installed.\n`);
  return missing.length > 0;
}

/** A tiny picture or clip of one colour, in the format of `name`. */
export function rendered(name, colour, ...args) {
  const path = join(scratchFolder(), name);
  const input = ['-f', 'lavfi', '-i', `color=${colour}:s=32x18:d=0.2`];
  const length = /\.(jpg|png|tiff?)$/.test(name) ? ['-frames:v', '1'] : [];
  execFileSync('ffmpeg', ['-v', 'error', ...input, ...length, ...args, path]);
  return readFileSync(path);
}

/** Runs ExifTool on `bytes`. Gives what it printed, and the bytes as they then are. */
export function exiftool(name, bytes, ...args) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, bytes);
  const said = execFileSync('exiftool', [...args, path], { encoding: 'utf8' });
  return { said, bytes: readFileSync(path) };
}
