import { expect, test } from 'vitest';
import { Failure } from '../../src/domain/failure.js';
import { runBatch } from '../../src/engine/batch.js';
import { withListener } from '../../src/engine/connection.js';
import { newUser } from '../support/bbx.js';
import { connectionOf } from '../support/connection.js';

const connect = () => connectionOf(newUser({ mucua: { url: 'http://127.0.0.1:1' } }));

test('results keep the order of the items, whichever ends first', async () => {
  const told = [];
  const { promise: second, resolve } = gate();
  const work = async (item) => (item === 'a' ? await second : resolve(), item);
  const results = await runBatch(await connect(), ['a', 'b', 'c'], {
    step: 'checking',
    parallel: 2,
    work,
    onResult: (each) => told.push(each),
  });
  expect([results.join(''), told.join('')]).toEqual(['abc', 'abc']);
});

test('an item fails alone, but an outage ends the batch and starts nothing more', async () => {
  const told = [];
  const failures = {
    b: new Failure('not_found', { what: 'b' }),
    c: new Failure('unreachable', { server: '', code: '' }),
  };
  const batch = runBatch(await connect(), ['a', 'b', 'c', 'd'], {
    step: 'editing',
    work: (item) => (failures[item] ? Promise.reject(failures[item]) : Promise.resolve(item)),
    failed: (_, { kind }) => kind,
    onResult: (each) => told.push(each),
  });
  await expect(batch).rejects.toMatchObject({ kind: 'unreachable' });
  expect(told).toEqual(['a', 'not_found']);
});

test('the total of bytes shrinks by what was not sent', async () => {
  const events = [];
  const connection = withListener(await connect(), (event) => events.push(event));
  await runBatch(connection, [10, 20], {
    step: 'sending',
    sizeOf: (size) => size,
    work: async (size, onBytes) => size === 20 && onBytes(20),
  });
  expect(events.map(({ done, bytes, totalBytes }) => [done, bytes, totalBytes])).toEqual([
    [0, 0, 30],
    [1, 0, 20],
    [1, 20, 20],
  ]);
});

function gate() {
  let resolve;
  return { promise: new Promise((open) => (resolve = open)), resolve };
}
