import { createHash } from 'node:crypto';

export type Algorithm = 'md5' | 'sha1' | 'sha256' | 'sha512';

/** Hex digests of one file. */
export type Digests = Partial<Record<Algorithm, string>>;

const BY_LENGTH: Record<number, Algorithm> = { 32: 'md5', 40: 'sha1', 64: 'sha256', 128: 'sha512' };
const ANNEX_KEY = /^(?:MD5|SHA1|SHA256|SHA512)E?(?:-[a-zA-Z]\d+)*--([\da-f]+)(?:\..*)?$/s;

/** What a `hash_sum` looks like. Nobody documents the algorithm, so the form is all there is to go by. */
export function readSum(hash_sum: string): { algorithm: Algorithm; digest: string } | undefined {
  const digest = (ANNEX_KEY.exec(hash_sum)?.[1] ?? hash_sum).toLowerCase();
  const algorithm = /^[\da-f]+$/.test(digest) ? BY_LENGTH[digest.length] : undefined;
  return algorithm && { algorithm, digest };
}

export function sumMatches(hash_sum: string, digests: Digests): boolean {
  const sum = readSum(hash_sum);
  return sum !== undefined && digests[sum.algorithm] === sum.digest;
}

/** Stands for any text in a file's name. */
export function shortDigest(text: string, length = 20): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}
