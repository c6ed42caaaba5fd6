import { Writable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { Output } from '../../src/cli/output.js';
import { wordsFor } from '../../src/present/i18n.js';

function outputFor({ isTTY = false, json = false }) {
  const written = { stdout: '', stderr: '' };
  const sink = (name) =>
    new Writable({
      write(chunk, _, done) {
        written[name] += chunk;
        done();
      },
    });
  const host = { env: {}, stdout: Object.assign(sink('stdout'), { isTTY }), stderr: sink('stderr') };
  return { written, output: new Output(host as never, wordsFor('en-US'), { json, quiet: false }) };
}

const listing = { columns: [], fields: ({ id }) => [id, 'a\tb'], empty: 'Nothing.' };
const document = (items) => ({ before: 1, items, after: { is: true } });

describe.each([0, 1, 50, 123])('a list of %i rows', (length) => {
  const rows = Array.from({ length }, (_, id) => ({ id, tags: ['two\nlines'] }));

  async function bothWays(mode) {
    const [whole, streamed] = [outputFor(mode), outputFor(mode)];
    await whole.output.list({ ...listing, rows }, document);
    const stream = streamed.output.stream(listing);
    for (const row of rows) await stream.add([row]);
    await stream.end(document);
    expect(streamed.written).toEqual(whole.written);
    return whole.written;
  }

  test.each([false, true])('is one ordinary JSON document (terminal: %s)', async (isTTY) => {
    const stdout = `${JSON.stringify(document(rows), null, isTTY ? 2 : undefined)}\n`;
    expect(await bothWays({ isTTY, json: true })).toEqual({ stdout, stderr: '' });
  });

  test('is a line for each row in a pipe', async () => {
    expect(await bothWays({})).toEqual({
      stdout: rows.map(({ id }) => `${id}\ta b\n`).join(''),
      stderr: length === 0 ? 'Nothing.\n' : '',
    });
  });
});

test('a warning in JSON has its kind, and names its row', () => {
  const { output, written } = outputFor({ json: true });
  output.warn({ kind: 'row_failed', row: 3, reason: 'No file.\nAdd $& one.' });
  expect(JSON.parse(written.stderr)).toEqual({
    warning: { kind: 'row_failed', message: 'Row 3: No file. Add $& one.' },
  });
  written.stderr = '';
  output.warn({ kind: 'item_missing', reason: 'One.\nTwo.' });
  expect(JSON.parse(written.stderr)).toEqual({ warning: { kind: 'item_missing', message: 'One.\nTwo.' } });
});
