import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { safeName } from '../../src/files/safe-name.js';

describe('a downloaded file’s name', () => {
  it.each([
    ['Canção (1).MP3', 'Canção (1).MP3'],
    ['../../etc/passwd', 'etc_passwd'],
    ['a: b?.jpg', 'a_ b_.jpg'],
    ['-rf.txt', 'rf.txt'],
    ['con.tar.gz', '_con.tar.gz'],
    ['..', 'título'],
    ['.jpg', 'título.jpg'],
    [`${'ç'.repeat(150)}.jpg`, `${'ç'.repeat(90)}.jpg`],
  ])('of %j is %j', (name, safe) => expect(safeName(name, 'título')).toBe(safe));

  it('is always one visible name that FAT takes', () => {
    const unit = fc.oneof(fc.constantFrom(...'./\\ :-_\0\n'), fc.string({ unit: 'binary', maxLength: 30 }));
    const text = fc.string({ unit, maxLength: 20 });
    const holds = (name, fallback) => {
      const safe = safeName(name, fallback);
      expect(safe).not.toMatch(/^$|^[.\s-]|[.\s]$|["*/:<>?\\|\p{Cc}]/u);
      expect(Buffer.byteLength(safe)).toBeLessThan(200);
    };
    fc.assert(fc.property(text, text, holds), { seed: 7, numRuns: 500 });
  });
});
