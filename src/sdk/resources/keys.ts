import { isList, isObject } from '../../domain/json.js';
import { describeKey, type ListedKey } from '../../domain/ssh-key.js';
import type { Api } from '../api.js';
import { listOf, unwrapped } from '../decode.js';

export class KeyCalls {
  constructor(private readonly api: Api) {}

  /** The key with which this mucua reaches others. */
  own(): Promise<ListedKey> {
    return this.api.call('publicKey', {}, (json) => keysIn(json)?.find(({ fingerprint }) => fingerprint));
  }

  authorized(): Promise<ListedKey[]> {
    return this.api.call('listKeys', {}, (json) => {
      const entries = unwrapped(json);
      return isList(entries) ? listOf(keysIn)(entries)?.flat() : keysIn(entries);
    });
  }

  /** Grants SSH access to the mucua. No call takes it back. */
  authorize(line: string): Promise<void> {
    return this.api.act('addKey', { json: { pub_key: line } });
  }
}

/** OpenSSH lines in one text, bare or in an object. */
function keysIn(json: unknown): ListedKey[] | undefined {
  const texts = (isObject(json) ? Object.values(json) : [json]).filter((value) => typeof value === 'string');
  const readings = texts.map((text) =>
    text
      .split('\n')
      .filter((line) => /^\s*[^#\s]/.test(line))
      .map(describeKey),
  );
  const withKeys = readings.find((keys) => keys.some(({ fingerprint }) => fingerprint));
  return withKeys ?? (isObject(json) ? readings.find((keys) => keys.length === 0) : readings[0]);
}
