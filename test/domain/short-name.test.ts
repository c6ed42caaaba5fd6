import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdsShortName, nicknamesIn, partsOfName } from '../../src/domain/short-name.js';

const parts = partsOfName('Dona Maria da Conceição Prates');
const holds = (text) => holdsShortName(text, parts);

test('a name’s parts leave out titles and particles, and one word has none', () => {
  expect([parts, partsOfName('Zefa'), partsOfName('tia Zefa')]).toEqual([
    ['maria', 'conceicao', 'prates'],
    [],
    ['zefa'],
  ]);
});

test('finds a short form, but no namesake, relative or saint', () => {
  const hers = `Maria na feira | tia maria_na_roça.jpg | MARIA CANTA | Maria Cantando | Maria E Tião | Maria Prates
    | MariaPrates2 | Dona Conceição | Sra. Prates | com Conceição Prates | Falou Maria. Depois, Rosa | Prates, Maria
    | Maria Souza e Maria | Aniversário Maria 70 anos`;
  const others = `Maria Souza | Maria da Silva | Maria Conceição Souza | Joaquim Prates | Joaquim Conceição Prates
    | Nossa Senhora da Conceição | Santa Maria | Ave Maria | Mariana | Conceição do Mato Dentro | `;
  const each = (texts) => texts.split(/\s*\|\s*/);
  expect([...each(hers), ...each(others)].filter(holds)).toEqual(each(hers));
});

test('finds the first name between any two sentences', () => {
  const text = fc.string({ unit: 'grapheme' });
  fc.assert(
    fc.property(text, text, (before, after) => holds(`${before}. Maria, ${after}`)),
    { seed: 3 },
  );
});

test('takes a nickname only where the text gives one', () => {
  const text = `Zulmira dos Anjos (Tia Mira), Zulmira (Mira), Rosa Dias (Presidente), Rosa (Rio Pardo), Ana (Dona),
    Sebastião Lima, conhecido como Tião, e Benedito (vulgo Mestre Dito). Tia Dita é a Benedita dos Anjos. Falou Ana Lima, a dona Nana. Rosa é a Rainha`;
  expect(nicknamesIn(text).map(({ name, nickname }) => `${name}=${nickname}`)).toEqual([
    'Sebastião Lima=Tião',
    'Benedito=Mestre Dito',
    'Zulmira dos Anjos=Tia Mira',
    'Zulmira=Mira',
    'Falou Ana Lima=dona Nana',
    'Benedita dos Anjos=Tia Dita',
  ]);
});
