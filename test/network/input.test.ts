import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAge } from '../../src/domain/age.js';
import { parseRota } from '../../src/domain/rota.js';
import { describeKey, parseKeys } from '../../src/domain/ssh-key.js';
import { publicKey } from '../support/ssh-keys.js';

// Made by ssh-keygen, which also gave the fingerprint.
const ECDSA =
  'ecdsa-sha2-nistp256 AAAAE2VjZHNhLXNoYTItbmlzdHAyNTYAAAAIbmlzdHAyNTYAAABBBKX0CX9mWjGxYEYC61usQS1SSxghHNfROgDCnxNtO0yhyVuzj3+TDK8A9/JXNUVlpkQXXiHIHsBXhwJqm2aagPY= porto';
const FINGERPRINT = 'SHA256:3golIT2UUM2qq3nYJ/OTGGf1HET7YTAte3vdNmFjGlA';
const SEEDED = { seed: 4, numRuns: 200 };

describe('SSH keys', () => {
  test('have the fingerprint that ssh-keygen prints', () => {
    expect(describeKey(ECDSA)).toMatchObject({
      fingerprint: FINGERPRINT,
      type: 'ecdsa-sha2-nistp256',
      comment: 'porto',
    });
  });

  test('are read once each from a file with remarks, blank lines and CRLF', () => {
    const keys = parseKeys(`# ours\r\n\r\n${publicKey(1)}\r\n  ${ECDSA}\r\n${publicKey(1, 'again')}`);
    expect(keys.map(({ line }) => line)).toEqual([publicKey(1), ECDSA]);
  });

  test('keep the options that restrict them', () => {
    const line = `restrict,command="git-annex-shell -c \\"$X\\"" ${ECDSA}`;
    expect(parseKeys(line)).toMatchObject([{ line, fingerprint: FINGERPRINT }]);
  });

  test('are read as PuTTY saves them', () => {
    const body = ECDSA.split(' ')[1].replace(/.{64}/g, '$&\r\n');
    const text = `---- BEGIN SSH2 PUBLIC KEY ----\r\nComment: "porto"\r\n${body}\r\n---- END SSH2 PUBLIC KEY ----\r\n`;
    expect(parseKeys(text)[0].line).toBe(ECDSA);
  });

  test.each([
    ['private_key', '-----BEGIN OPENSSH PRIVATE KEY-----\nabc'],
    ['private_key', `${ECDSA}\n-----BEGIN RSA PRIVATE KEY-----`],
    ['private_key', 'PuTTY-User-Key-File-3: ssh-ed25519'],
    ['no_key', '\n# nothing\n'],
    ['broken_key', ECDSA.replace('ecdsa-sha2-nistp256', 'ssh-rsa')],
    ['broken_key', `${publicKey(1)}${ECDSA}`],
    ['broken_key', `key: ${ECDSA}`],
    ['broken_key', `${ECDSA}\x1b[2J`],
  ])('are refused as %s', (kind, text) => {
    expect(() => parseKeys(text)).toThrow(kind);
  });

  test('are refused when cut or wrapped anywhere', () => {
    const bare = ECDSA.replace(' porto', '');
    for (let at = 1; at < bare.length; at++) {
      expect(() => parseKeys(bare.slice(0, at))).toThrow('broken_key');
      expect(() => parseKeys(`${bare.slice(0, at)}\n${bare.slice(at)}`)).toThrow('broken_key');
    }
  });

  test('are never made of noise', () => {
    fc.assert(
      fc.property(fc.base64String(), (noise) => describeKey(`ssh-rsa ${noise}`).fingerprint === null),
      SEEDED,
    );
  });
});

describe('rotas', () => {
  test.each([
    'ssh://bbx@mucua.example:2222/data/g',
    'bbx@mucua.example:g.git',
    'bbx@[fd00::1]:g',
    'mucua.example',
    '/media/pen drive/g',
  ])('may lead to %s', (uri) => expect(parseRota('são-joão', ` ${uri} `)).toEqual({ name: 'são-joão', uri }));

  test.each([
    '',
    'vizinha',
    '-oProxyCommand=x',
    'ssh://-oProxyCommand=x/g',
    'ext::sh',
    'ssh://a b',
    'ftp://a/b',
    '/a\nb',
  ])('may not lead to %j', (uri) => expect(() => parseRota('vizinha', uri)).toThrow('bad_rota_uri'));

  test.each(['', 'a b', '-a', 'a..b', 'a.lock', 'ssh://mucua.example/g'])('may not be called %j', (name) =>
    expect(() => parseRota(name, 'a@b:c')).toThrow('bad_rota_name'),
  );
});

describe('ages', () => {
  test.each([
    ['90', 90],
    ['90m', 5400],
    ['2 H', 7200],
    ['1h30min', 5400],
    ['1,5d', 129_600],
  ])('%s is %i seconds', (text, seconds) => expect(parseAge(text)).toBe(seconds));

  test.each(['', 'h', '-1h', '1h30', '2 weeks', '1.2.3'])('%j is refused', (text) =>
    expect(() => parseAge(text)).toThrow('bad_age'),
  );

  test('add up', () => {
    fc.assert(
      fc.property(fc.nat(999), fc.nat(999), (h, m) => parseAge(`${h}h ${m}m`) === h * 3600 + m * 60),
      SEEDED,
    );
  });
});
