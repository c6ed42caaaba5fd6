import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';

/** Prints what each shell offers for `$LINE`. zsh completes only on a terminal, so its builtins are stood in for. */
const DRIVERS = {
  bash: 'source ./script; read -ra COMP_WORDS <<< "$LINE"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _bbx; printf "%s\\n" "${COMPREPLY[@]}"',
  zsh: 'compdef() {}; compadd() { print -rl -- ${(M)${${(P)@[-1]}%%:*}:#$PREFIX*} }; _describe() { compadd "$@" }; source ./script; words=(${=LINE}); CURRENT=$#words; PREFIX=$words[-1]; _bbx',
  fish: 'source ./script; complete -C "$LINE"',
};

const OFFERS = {
  'bbx moc': ['mocambolas'],
  'bbx --profile map galaxias e': ['edit'],
  'bbx map show --as': ['--ascii'],
  'bbx search --type a': ['arquivo', 'audio'],
  'bbx mucuas list --locale it': ['it-IT'],
  'bbx completion z': ['zsh'],
};

describe.each(Object.keys(DRIVERS))('%s', (shell) => {
  test.skipIf(spawnSync(shell, ['-c', 'true']).error)('completes commands, flags and values', async () => {
    const bbx = newUser();
    writeFileSync(join(bbx.cwd, 'script'), (await bbx(['completion', shell, '--locale', 'it'])).raw);
    for (const [LINE, expected] of Object.entries(OFFERS)) {
      const env = { PATH: process.env.PATH, HOME: bbx.home, LANG: 'C.UTF-8', LINE };
      const args = [...(shell === 'fish' ? ['--no-config'] : []), '-c', DRIVERS[shell]];
      const offered = execFileSync(shell, args, { cwd: bbx.cwd, env, encoding: 'utf8' });
      expect(offered.match(/^\S+/gm)?.sort(), LINE).toEqual(expected);
    }
  });
});

test('an unknown shell is told the choices', async () => {
  expect(await newUser()('completion csh')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('bash, zsh, fish'),
  });
});
