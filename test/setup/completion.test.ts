import { execFileSync, spawnSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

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

/** Saves the script, and gives what the shell offers for a line. */
async function tabIn(shell, bbx) {
  writeFileSync(join(bbx.cwd, 'script'), (await bbx(['completion', shell, '--locale', 'it'])).raw);
  symlinkSync(fileURLToPath(new URL('../../bin/bbx.js', import.meta.url)), join(bbx.cwd, 'bbx'));
  const args = [...(shell === 'fish' ? ['--no-config'] : []), '-c', DRIVERS[shell]];
  const env = { ...bbx.env, PATH: `${bbx.cwd}:${process.env.PATH}`, HOME: bbx.home, LANG: 'C.UTF-8' };
  return (LINE) =>
    execFileSync(shell, args, { cwd: bbx.cwd, env: { ...env, LINE }, encoding: 'utf8' })
      .match(/^[^\t\n]+/gm)
      ?.sort();
}

async function userWithCatalogue() {
  const mucua = await startMucua();
  mucua.addMidia('Roda', { tags: ['roda', 'r$(id) x', 'r\x1b[2J'] });
  mucua.addArtigo('Reza', { tags: ['reservado'], is_public: false });
  const bbx = newUser();
  await bbx(['login', mucua.url, '--profile=casa', '-u', 'ana', '--password-stdin'], { stdin: 'semente' });
  await bbx('galaxias list');
  await bbx('catalog update');
  return { mucua, bbx };
}

describe.each(Object.keys(DRIVERS))('%s', (shell) => {
  const installed = test.skipIf(spawnSync(shell, ['-c', 'true']).error);

  installed('completes commands, flags and values', async () => {
    const tab = await tabIn(shell, newUser());
    for (const [line, expected] of Object.entries(OFFERS)) expect(tab(line), line).toEqual(expected);
  });

  installed('offers stored names as text, from the profile on the line', async () => {
    const { bbx } = await userWithCatalogue();
    await bbx(['profiles', 'add', (await startMucua()).url, '--profile=outra']);
    const tab = await tabIn(shell, bbx);

    expect(tab('bbx mucuas compare outra c')).toEqual(['casa']);
    expect(tab('bbx config set per')).toEqual(['per-page']);
    // zsh and fish quote a word as they insert it.
    const code = shell === 'bash' ? 'r\\$\\(id\\)\\ x' : 'r$(id) x';
    expect(tab('bbx --profile casa search --tag r')).toEqual([code, 'reservado', 'roda']);
    expect(tab('bbx search --profile outra --tag r')).toBeUndefined();
  });
});

test('bash offers no tag after a quote that is open inside the word', async () => {
  const { mucua, bbx } = await userWithCatalogue();
  mucua.addMidia('Água', { tags: ["d'&id #ã"] });
  await bbx('catalog update');
  const tab = await tabIn('bash', bbx);
  expect(tab("bbx search --tag d'")).toBeUndefined();
  expect(tab("bbx search --tag d\\'")).toHaveLength(1);
});

test('stored names need no mucua, and a logout takes the private tags away', async () => {
  const { mucua, bbx } = await userWithCatalogue();
  await bbx('logout');
  const asked = mucua.lines().length;
  const names = async (kind) => (await bbx(`completion bash --names ${kind}`)).rows.flat().sort();

  expect(await names('tag')).toEqual(['r$(id) x', 'roda']);
  expect(await names('galaxia')).toEqual(['Cantorias', 'Viveiro']);
  expect(mucua.lines()).toHaveLength(asked);
});

test('an unknown shell is told the choices', async () => {
  expect(await newUser()('completion csh')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('bash, zsh, fish'),
  });
});
