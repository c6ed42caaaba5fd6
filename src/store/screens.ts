import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { MucuaFolders } from './folders.js';
import { CacheFile, JsonFile } from './json-file.js';

const DRAFT_VERSION = 1;
const TRAIL_VERSION = 1;

/** What was typed into a form and not yet accepted by the mucua. Never a password. */
export interface Draft {
  form: string;
  values: Record<string, string>;
}

/** The screens that were open when a session was cut short, from the first to the one on top. */
export interface Trail {
  visits: { path: string; kept: Record<string, unknown> }[];
}

export function draftFile({ state }: MucuaFolders, form: string): JsonFile<Draft> {
  const name = `${form.replace(/\W.*/s, '')}-${createHash('sha256').update(form).digest('hex').slice(0, 12)}.json`;
  return new JsonFile(join(state, 'drafts', name), DRAFT_VERSION);
}

export function trailFile({ state }: MucuaFolders): CacheFile<Trail> {
  return new CacheFile(join(state, 'trail.json'), TRAIL_VERSION);
}
