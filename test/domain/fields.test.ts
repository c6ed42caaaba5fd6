import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ROOT_COMMAND } from '../../src/cli/commands/table.js';
import { columnsFromFlags, fieldsFromFlags } from '../../src/cli/field-values.js';
import { parseCommandLine } from '../../src/cli/parse.js';
import { readDate } from '../../src/domain/dates.js';
import { changedFields, FIELDS, fieldsFrom, fieldText, unstoredFields } from '../../src/domain/fields.js';
import { readLocation } from '../../src/domain/locations.js';
import { decodeSaber } from '../../src/sdk/decode.js';

const SEEDED = { seed: 3, numRuns: 300 };

describe('dates', () => {
  test.each([
    ...[
      '2019-04-03',
      '2019/4/3',
      '20190403',
      '03/04/2019',
      '3.4.2019',
      '3-4-2019',
      '2019:04:03 23:59:00',
      '2019-04-03T23:30:00-03:00',
      '03/04/2019 14h30',
      '3/4/2019 2:30:00 PM',
      '3 de abril de 2019',
      'quarta-feira, 3 de abril de 2019',
      'April 3rd, 2019',
      'Wed, 03 Apr 2019 10:00:00 GMT',
      '03-abr-2019',
      '3 aprile 2019',
    ].map((text) => [text, '2019-04-03']),
    ...['2019-03', '03/2019', 'março de 2019', 'Mar 2019', 'mar. 2019'].map((text) => [text, '2019-03']),
    ['1º de maio de 1988', '1988-05-01'],
    ['1987', '1987'],
    ['1987.0', '1987'],
  ])('%s is %s', (text, value) => expect(readDate(text, 'day_first')).toEqual({ value }));

  test.each([
    '31/02/2020',
    '2019-13-01',
    '00/01/2019',
    '3/4/019',
    '31 de abril de 2019',
    'abr-19',
    '03/04',
    'ontem',
    '87',
    '0000',
  ])('%s is refused', (date) => expect(() => fieldsFrom({ date }, 'pt-BR')).toThrow(/bad_date.*date/));

  test.each(['c. 1950', '1980-1985', '198?', 'anos 80', 'século XIX'])('%s stays as written', (date) =>
    expect(fieldsFrom({ date }, 'pt-BR')).toEqual({ date }),
  );

  test('a flag follows the locale, and never guesses a century', () => {
    expect(fieldsFrom({ date: '03/04/2019' }, 'en-US').date).toBe('2019-03-04');
    expect(fieldsFrom({ date: '03/04/2019' }, 'aw-AW').date).toBe('2019-04-03');
    expect(() => fieldsFrom({ date: '03/04/19' }, 'pt-BR')).toThrow('bad_date');
  });

  test('any day survives the way each language writes it', () => {
    const days = fc.date({ min: new Date('1800-01-01'), max: new Date('2100-01-01'), noInvalidDate: true });
    const formats = ['pt-BR', 'es-ES', 'it-IT', 'en-US'].flatMap((locale) =>
      [undefined, 'medium', 'long', 'full'].map((dateStyle) => [
        locale,
        new Intl.DateTimeFormat(locale, { dateStyle, timeZone: 'UTC' }),
      ]),
    );
    fc.assert(
      fc.property(days, fc.constantFrom(...formats), (day, [locale, format]) => {
        expect(fieldsFrom({ date: format.format(day) }, locale).date).toBe(day.toISOString().slice(0, 10));
      }),
      SEEDED,
    );
  });
});

describe('locations', () => {
  test.each([
    '-22.9064,-47.0616',
    '-22,9064; -47,0616',
    '-22,9064, -47,0616',
    '-22,9064,-47,0616',
    '(−22.9064 −47.0616)',
    '22.9064° S, 47.0616° W',
    '22,9064 S 47,0616 O',
  ])('%s is a pair', (text) => expect(readLocation(text)).toBe('-22.9064,-47.0616'));

  test('degrees, minutes and seconds become decimals, and a name passes', () => {
    expect(readLocation(`22°54'23"S 47°03'42"W`)).toBe('-22.906389,-47.061667');
    expect(readLocation('Quilombo do Campinho, km 584')).toBe('Quilombo do Campinho, km 584');
  });

  test.each(['-22,90', '-122.9,47.0', '-22.9', '10,5,20', '(22.9),(47.0)', '-229.064, -470.616'])(
    '%s is refused',
    (location) => expect(() => fieldsFrom({ location }, 'pt-BR')).toThrow('bad_location'),
  );

  test('any point keeps its digits under either decimal mark', () => {
    const degrees = (most) =>
      fc.integer({ min: -most * 1e4, max: most * 1e4 }).map((n) => (n / 1e4).toFixed(4));
    fc.assert(
      fc.property(
        degrees(90),
        degrees(180),
        fc.constantFrom('.', ','),
        fc.constantFrom(',', ', ', ';', ' '),
        (lat, long, mark, gap) => {
          expect(readLocation([lat, long].map((each) => each.replace('.', mark)).join(gap))).toBe(
            `${lat},${long}`,
          );
        },
      ),
      SEEDED,
    );
  });
});

test('lists are tidy, and a comma stays inside a name', () => {
  expect(
    fieldsFrom(
      { tags: ' jongo; tambor | jongo,, #festa #são joão', contributor: 'Silva, Maria; Zé' },
      'pt-BR',
    ),
  ).toEqual({
    tags: ['jongo', 'tambor', 'festa', 'são joão'],
    contributor: ['Silva, Maria', 'Zé'],
  });
});

test('an empty text clears, but leaves a choice alone', () => {
  expect(fieldsFrom({ tags: '', date: ' ', location: '', type: '', is_public: '' }, 'pt-BR')).toEqual({
    tags: [],
    date: '',
    location: '',
  });
});

test('whatever is typed is refused by name, or read back the same from its text', () => {
  const typed = fc.oneof(fc.string(), fc.string({ unit: fc.constantFrom(...'0129 ,;.-/#aS') }));
  fc.assert(
    fc.property(fc.constantFrom(...FIELDS), typed, ({ name, column }, text) => {
      let fields;
      try {
        fields = fieldsFrom({ [name]: text }, 'pt-BR');
      } catch (error) {
        return void expect(error.facts.name).toBe(column);
      }
      expect(fieldsFrom({ [name]: fieldText(fields, name) }, 'pt-BR')).toEqual(fields);
    }),
    { ...SEEDED, numRuns: 2000, examples: [[FIELDS.find(({ name }) => name === 'location'), '10; 20']] },
  );
});

test('only real changes count, and a dropped field is noticed', () => {
  const item = decodeSaber('midia', { smid: 'a', title: 'Roda', tags: ['b', 'a'] });
  expect(changedFields(item, { title: 'Roda', author: '', tags: ['b', 'a'], is_public: false })).toEqual({
    is_public: false,
  });
  expect(unstoredFields({ title: 'Roda', tags: ['A', 'b'], author: 'Rosa' }, item)).toEqual(['author']);
});

test('flags give fields and columns', () => {
  const line = ['upload', '--titulo', 'Roda', '--tags', 'a,b', '--tags', 'c', '--private'];
  const flags = parseCommandLine(ROOT_COMMAND, [...line, '--column', 'Título=Nome = obra']).options;
  expect(fieldsFromFlags(flags, 'pt-BR')).toEqual({ title: 'Roda', tags: ['a', 'b', 'c'], is_public: false });
  expect(columnsFromFlags(flags.column)).toEqual({ title: 'Nome = obra' });
  expect(() => columnsFromFlags(['colour=Cor'])).toThrow('bad_column');
});
