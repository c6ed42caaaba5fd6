import { codeOf } from '../../../domain/failure.js';
import { findProgram, type ProgramName, PROGRAMS } from '../../../files/programs/program.js';
import { type Environment, probeFolder } from '../../../store/folders.js';
import type { Store } from '../../../store/store.js';
import type { Outcome } from './check.js';

const LEAST_FREE_BYTES = 100_000_000;

/** Folders are named by their job, since their paths name the user. */
export function checkFolders({ folders }: Store): Outcome {
  let free = Infinity;
  for (const folder of ['config', 'state', 'cache'] as const) {
    try {
      free = Math.min(free, probeFolder(folders[folder]));
    } catch (error) {
      return { status: 'fail', finding: 'folder_unwritable', facts: { folder, code: codeOf(error) } };
    }
  }
  return free < LEAST_FREE_BYTES
    ? { status: 'warn', finding: 'folder_nearly_full', facts: { free } }
    : { status: 'ok', finding: 'folders_writable', facts: { free } };
}

/** Whether each is installed. Their paths could name the user. */
export type Programs = Record<ProgramName, boolean>;

export function programsIn(env: Environment): Programs {
  const names = Object.keys(PROGRAMS) as ProgramName[];
  return Object.fromEntries(names.map((name) => [name, findProgram(name, env) !== undefined])) as Programs;
}

/** Never a warning: only some flags and keys need them. */
export function programsOutcome(programs: Programs): Outcome {
  const names = Object.keys(programs) as ProgramName[];
  const found = names.filter((name) => programs[name]).join(', ') || '-';
  // Either player will do.
  const absent = names.filter(
    (name) => !programs[name] && name !== 'ffplay' && !(name === 'mpv' && programs.ffplay),
  );
  if (absent.length === 0) return { status: 'ok', finding: 'programs_found', facts: { found } };
  const packages = absent.map((name) => PROGRAMS[name]).join(' ');
  return { status: 'ok', finding: 'programs_absent', facts: { found, absent: absent.join(', '), packages } };
}
