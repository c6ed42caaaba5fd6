import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fieldsAsJson, splitField, typedValue } from '../../src/domain/call-fields.js';
import { Failure } from '../../src/domain/failure.js';

const json = (...fields) => JSON.stringify(fieldsAsJson(fields.map(splitField)));

test('fields nest and gather as in gh', () => {
  expect(json('a=1=2', 'tags[]=x', 'tags[]=y', 'o[p][q]=', 'constructor=c')).toBe(
    '{"a":"1=2","tags":["x","y"],"o":{"p":{"q":""}},"constructor":"c"}',
  );
  for (const fields of [['a'], ['a=1', 'a[b]=2'], ['a=1', 'a=2'], ['a[=1']])
    expect(() => json(...fields)).toThrow(Failure);
});

test('a value is typed only when nothing is lost', () => {
  const kept = ['007', '1e3', '', '12345678901234567890', 'Infinity'];
  expect(['5', '-1.50', 'false', 'null', ...kept].map(typedValue)).toEqual([5, -1.5, false, null, ...kept]);
});

test('any name either holds its value or is refused', () => {
  const name = fc.array(fc.constantFrom('a', '[', ']', '[]', '[b]', '__proto__'), { maxLength: 5 });
  fc.assert(
    fc.property(name, (parts) => {
      let written;
      try {
        written = json(`${parts.join('')}=v`);
      } catch (error) {
        return error instanceof Failure;
      }
      return written.includes('"v"');
    }),
    { seed: 1 },
  );
});
