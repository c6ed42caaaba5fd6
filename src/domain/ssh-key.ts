import { createHash } from 'node:crypto';
import { Failure } from './failure.js';

export interface SshKey {
  /** One line of authorized_keys, with any options that restrict it. */
  line: string;
  type: string;
  /** As `ssh-keygen -l` prints it. */
  fingerprint: string;
  comment: string;
}

/** A mucua may list a line that is no key. */
export type ListedKey = SshKey | { line: string; type: null; fingerprint: null; comment: null };

/** How many length-prefixed fields the encoded key of each type holds. */
const FIELD_COUNTS = new Map([
  ['ssh-ed25519', 2],
  ['ssh-rsa', 3],
  ['ssh-dss', 5],
  ['ecdsa-sha2-nistp256', 3],
  ['ecdsa-sha2-nistp384', 3],
  ['ecdsa-sha2-nistp521', 3],
  ['sk-ssh-ed25519@openssh.com', 3],
  ['sk-ecdsa-sha2-nistp256@openssh.com', 4],
]);
const ED25519_BYTES = 32;
const OPTION = String.raw`(?:restrict|cert-authority|no-[\w-]+|[\w-]+-(?:forwarding|required)|pty|user-rc|[\w-]+="(?:\\.|[^"\\])*")`;
const KEY_LINE = new RegExp(
  String.raw`^(?:${OPTION}(?:,${OPTION})*\s+)?(\S+)\s+([A-Za-z\d+/]+=*)(?:\s+(.*))?$`,
);
const PUTTY_EXPORT = /^---- BEGIN SSH2 PUBLIC KEY ----\n([^]*?)^---- END SSH2 PUBLIC KEY ----$/gm;

export function describeKey(text: string): ListedKey {
  const line = text.trim();
  const [, type = '', encoded = '', comment = ''] = KEY_LINE.exec(line) ?? [];
  const bytes = Buffer.from(encoded, 'base64');
  const [name, ...numbers] = splitKeyBlob(bytes) ?? [];
  const isWhole =
    bytes.toString('base64') === encoded &&
    name?.toString() === type &&
    numbers.length + 1 === FIELD_COUNTS.get(type) &&
    (!type.includes('ed25519') || numbers[0]?.length === ED25519_BYTES);
  if (!isWhole) return { line, type: null, fingerprint: null, comment: null };
  const digest = createHash('sha256').update(bytes).digest('base64').replace(/=+$/, '');
  return { line, type, fingerprint: `SHA256:${digest}`, comment };
}

/** Each key of a file once. One bad line refuses them all, and no error repeats what the file holds. */
export function parseKeys(text: string): SshKey[] {
  if (/PRIVATE KEY-| PRIVATE KEY -|PuTTY-User-Key-File|b3BlbnNzaC1rZXktdjE/.test(text))
    throw new Failure('private_key', {});
  const keys = new Map<string, SshKey>();
  const lines = text.replace(/\r\n?/g, '\n').replace(PUTTY_EXPORT, openSshLine).split('\n');
  for (const [index, line] of lines.entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const key = describeKey(line.replaceAll('\u00a0', ' '));
    // Two keys pasted onto one line would make the second a mere comment.
    if (!key.fingerprint || /[^\P{Cc}\t]/u.test(line) || /(ssh-|ecdsa-)\S+ AAAA/.test(key.comment))
      throw new Failure('broken_key', { line: index + 1 });
    if (!keys.has(key.fingerprint)) keys.set(key.fingerprint, key);
  }
  if (keys.size === 0) throw new Failure('no_key', {});
  return [...keys.values()];
}

/** From RFC 4716, in which PuTTY saves public keys. */
function openSshLine(_block: string, inside: string): string {
  const lines = inside.replaceAll('\\\n', '').split('\n');
  const encoded = lines.filter((line) => !line.includes(':')).join('');
  const type = splitKeyBlob(Buffer.from(encoded, 'base64'))?.[0]?.toString() ?? '';
  return `${type} ${encoded} ${/^Comment: "?(.*?)"?$/m.exec(lines.join('\n'))?.[1] ?? ''}`;
}

function splitKeyBlob(bytes: Buffer): Buffer[] | undefined {
  const fields: Buffer[] = [];
  let offset = 0;
  while (offset + 4 <= bytes.length) {
    const end = offset + 4 + bytes.readUInt32BE(offset);
    fields.push(bytes.subarray(offset + 4, end));
    offset = end;
  }
  return offset === bytes.length ? fields : undefined;
}
