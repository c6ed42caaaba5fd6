import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { wordsFor } from '../../src/present/i18n.js';
import { adviceIn, advised, faultOf } from '../support/advice.js';
import { itemsOn } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const LANGUAGES = ['pt-BR', 'en-US', 'es-ES', 'it-IT'];
/** Placeholders that take only some values. Any other is filled with a plain word. */
const VALUES = {
  noun: ['midia', 'artigo'],
  kind: ['midia', 'artigo'],
  command: ['search'],
  since: ['7d'],
};

function messagesOf(language) {
  const folder = new URL(`../../locales/${language}/`, import.meta.url);
  const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
  return files.flatMap((name) => Object.entries(JSON.parse(readFileSync(new URL(name, folder), 'utf8'))));
}

function filled(text) {
  const [placeholder, name] = /\{\{-? ?(\w+)[^}]*\}\}/.exec(text) ?? [];
  if (!placeholder) return [text];
  return (VALUES[name] ?? ['X1']).flatMap((value) => filled(text.replaceAll(placeholder, value)));
}

const adviceOf = (language) =>
  messagesOf(language).flatMap(([key, text]) =>
    filled(text)
      .flatMap(adviceIn)
      .map((advice) => ({ key, ...advice })),
  );

test.each([
  ['Run “bbx serach”.', 'mistyped'],
  ['Use bbx sync --everything, then wait.', 'unknown_option'],
  ['To hide it: bbx midia delete', 'missing_argument'],
  ['To see them: bbx rotas', 'needs a subcommand'],
  ['Use bbx search --type disco to find it.', 'bad_choice'],
])('bad advice is noticed: %s', (text, fault) => {
  expect(adviceIn(text).map(faultOf)).toEqual([fault]);
});

test.each(LANGUAGES)('every command that a message advises in %s is one that bbx takes', (language) => {
  const advice = adviceOf(language);
  expect(advice.length).toBeGreaterThan(150);
  const faults = advice.flatMap((each) => {
    const fault = faultOf(each);
    return fault ? `${each.key}: bbx ${each.argv.join(' ')} (${fault})` : [];
  });
  expect(faults).toEqual([]);
});

// A command whose name was translated would pass for prose above.
test.each(LANGUAGES.slice(1))('%s advises the same commands as pt-BR', (language) => {
  const namesIn = (each) => new Set(adviceOf(each).map(({ key, name }) => `${key}: ${name}`));
  const [ours, source] = [namesIn(language), namesIn('pt-BR')];
  expect([...ours, ...source].filter((name) => ours.has(name) !== source.has(name))).toEqual([]);
});

test.each(LANGUAGES)(
  'in %s, advice keeps the mucua that was chosen, and an odd value stays one word',
  (language) => {
    const odd = "Zé's disk";
    const { t } = wordsFor(language, { profile: 'rio novo' });
    const values = { noun: 'midia', kind: 'midia', ref: odd, smid: odd, id: odd, path: odd, name: odd };
    const advice = messagesOf(language)
      .filter(([key]) => !/^(command|help|package)\./.test(key))
      .flatMap(([key]) => adviceIn(t(key, values)).map((each) => ({ key, ...each })));
    const unaimed = advice.filter(({ argv }) => argv[1] !== 'rio novo' && !argv.includes('--help'));
    const strays = unaimed.filter(
      ({ key, name }) =>
        !/^(profiles|login|demo|mucuas (link|compare))/.test(name) &&
        !/readme|compare|_key|neighbours/.test(key),
    );
    expect(strays).toEqual([]);
    expect(advice.filter(({ argv }) => argv.includes(odd)).length).toBeGreaterThan(15);
    expect(advice.filter(({ argv }) => argv.some((word) => word.includes('Zé') && word !== odd))).toEqual([]);
  },
);

test.each([
  [{ demo: true }, 'bbx --demo config set trust AB:CD'],
  [{ server: 'https://a.example' }, 'bbx config set trust AB:CD --server https://a.example'],
  [{ profile: 'rio' }, 'bbx --profile rio config set trust AB:CD --server https://a.example'],
])('advice that names a server agrees with %o', (aim, command) => {
  const facts = { fingerprint: 'AB:CD', server: 'https://a.example' };
  expect(wordsFor('en-US', aim).t('failure.certificate_untrusted.next', facts)).toContain(`: ${command}`);
});

test('a title is never taken for advice, and a rota’s advice keeps its galaxia', () => {
  const { t } = wordsFor('en-US', { demo: true, galaxia: 'Rede Sul' });
  expect(t('rotas.added', { name: 'bbx sync', galaxia: 'G' })).toBe(
    "Rota bbx sync added to G. To use it: bbx --demo --galaxia 'Rede Sul' sync",
  );
});

test('advice is run as printed, while another mucua is the usual one', async () => {
  const [usual, mucua] = [await startMucua(), await startMucua()];
  const sheet = "Zé's list.csv";
  const files = { 'old disk/a.txt': 'a', [sheet]: 'file,author\na.txt,Rosa\n' };
  const bbx = newUser({ mucua: usual, as: 'ana', files });
  const there = (...args) => bbx([...args, '--server', mucua.url, '--yes'], { terminal: true });
  async function follow(run, name) {
    const followed = await bbx([...advised(run, name), '--yes'], { terminal: true });
    expect(followed).toMatchObject({ code: 0 });
    return followed;
  }

  await there('upload', 'old disk');
  const edited = await follow(await there('upload', 'old disk', '--sheet', sheet), 'midia edit');
  expect(edited.stderr).toContain('1 item');
  await follow(await there('upload', 'old disk', '--private'), 'midia edit');
  expect(itemsOn(mucua)).toMatchObject([{ is_public: false }]);

  const twins = ['A', 'B', 'C', 'D', 'E'].map((title) => mucua.addMidia(title, { files: { 'b.txt': 'b' } }));
  const hiding = await there('midia', 'edit', twins[0].ref, '--private');
  expect(hiding.stderr).toMatch(/4 with the same problem.*\n( {2}.*\n){3}To hide/);
  const hidden = await follow(hiding, 'midia edit');
  expect(itemsOn(mucua).filter(({ is_public }) => is_public)).toEqual([]);
  await follow(hidden, 'undo');
  expect(itemsOn(mucua).filter(({ is_public }) => is_public)).toHaveLength(4);

  const tagged = [["d'água"], ["d'água"], ["D'água"]].map((tags, n) => mucua.addMidia(`T${n}`, { tags }));
  await follow(await there('audit', '--only', 'similar_tags'), 'tags rename');
  expect(itemsOn(mucua).find(({ smid }) => smid === tagged[2].smid).tags).toEqual(["d'água"]);

  await there('backup', 'create', "Zé's copy");
  for (const { smid } of itemsOn(mucua)) mucua.db.remove('acervo', smid);
  await follow(await there('backup', 'create', "Zé's copy"), 'backup restore');
  expect(itemsOn(mucua)).not.toEqual([]);
  expect(usual.requests).toEqual([]);
});
