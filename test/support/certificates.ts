import { generateKeyPairSync, randomBytes, sign, X509Certificate } from 'node:crypto';

function der(tag, ...parts) {
  const body = Buffer.concat(parts);
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

const hex = (digits) => Buffer.from(digits, 'hex');
const sequence = (...parts) => der(0x30, ...parts);
const nameOf = (name) => sequence(der(0x31, sequence(hex('0603550403'), der(0x0c, Buffer.from(name)))));
const inDays = (days) =>
  der(
    0x17,
    Buffer.from(`${new Date(Date.now() + days * 86_400_000).toISOString().replace(/\D/g, '').slice(2, 14)}Z`),
  );

const ECDSA_WITH_SHA256 = sequence(hex('06082a8648ce3d040302'));
const IS_AUTHORITY = sequence(hex('0603551d13'), hex('0101ff'), der(0x04, sequence(hex('0101ff'))));
const forAddress = (ip) =>
  sequence(hex('0603551d11'), der(0x04, sequence(der(0x87, Buffer.from(ip.split('.').map(Number))))));

/** A certificate for 127.0.0.1, self-signed unless `issuer` is given. Negative `days` make an expired one. */
export function makeCertificate({
  name = 'mucua',
  issuer,
  isAuthority = false,
  days = 30,
  ip = '127.0.0.1',
} = {}) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const key = privateKey.export({ type: 'pkcs8', format: 'pem' });
  const body = sequence(
    der(0xa0, hex('020102')),
    der(0x02, hex('01'), randomBytes(8)),
    ECDSA_WITH_SHA256,
    nameOf(issuer?.name ?? name),
    sequence(inDays(Math.min(days, 0) - 1), inDays(days)),
    nameOf(name),
    publicKey.export({ type: 'spki', format: 'der' }),
    der(0xa3, sequence(isAuthority ? IS_AUTHORITY : forAddress(ip))),
  );
  const signature = der(0x03, hex('00'), sign('sha256', body, issuer?.key ?? key));
  const certificate = new X509Certificate(sequence(body, ECDSA_WITH_SHA256, signature));
  return {
    name,
    key,
    cert: certificate.toString(),
    der: certificate.raw,
    fingerprint: certificate.fingerprint256,
  };
}
