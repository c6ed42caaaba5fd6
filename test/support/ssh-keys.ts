/** A well-formed ed25519 line whose key is 32 times the byte `fill`. */
export function publicKey(fill, comment = 'vizinha') {
  const encoded = Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20'), Buffer.alloc(32, fill)]);
  return `ssh-ed25519 ${encoded.toString('base64')} ${comment}`;
}
