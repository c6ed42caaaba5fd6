import { rootCertificates, TLSSocket } from 'node:tls';
import { buildConnector, type Dispatcher, EnvHttpProxyAgent, Pool } from 'undici';
import { parseFingerprint } from '../../domain/address.js';
import { Failure } from '../../domain/failure.js';
import type { Certificate, TransportOptions } from './options.js';

/** An import's first reads are five, and go together. */
const MAX_CONNECTIONS = 6;
const KEEP_ALIVE_MS = 4000;

/** Our own dispatcher: keep-alive, the proxies we are given, and our own verdict on certificates. */
export function createDispatcher(
  options: TransportOptions & { ca?: string },
  onCertificate: (certificate: Certificate) => void,
): Dispatcher {
  const trusted = options.trust && parseFingerprint(options.trust);
  const tls = {
    // The verdict comes below, before a byte is sent, so that a refusal can name the fingerprint.
    rejectUnauthorized: false,
    // A resumed TLS session shows no certificate.
    maxCachedSessions: 0,
    // The transport's own watchdog covers connecting.
    timeout: 0,
    ...(options.ca && { ca: [...rootCertificates, options.ca] }),
  };

  function refusalOf(socket: TLSSocket): Failure | undefined {
    const { fingerprint256: fingerprint, valid_to } = socket.getPeerCertificate();
    const problem = socket.authorized ? undefined : String(socket.authorizationError);
    onCertificate({ fingerprint, expires: new Date(Date.parse(valid_to) || 0).toISOString(), problem });
    const { server } = options;
    if (options.insecure) return undefined;
    if (trusted) {
      return fingerprint === trusted
        ? undefined
        : new Failure('certificate_changed', { server, fingerprint });
    }
    return problem ? new Failure('certificate_untrusted', { server, fingerprint, code: problem }) : undefined;
  }

  function checked(connect: buildConnector.connector): buildConnector.connector {
    return (target, callback) => {
      connect(target, (...result) => {
        const socket = result[1];
        const refusal = socket instanceof TLSSocket && target.protocol === 'https:' && refusalOf(socket);
        if (!refusal) return callback(...result);
        socket.destroy();
        callback(refusal, null);
      });
    };
  }

  try {
    return new EnvHttpProxyAgent({
      httpProxy: proxyAddress(options.proxy?.http),
      httpsProxy: proxyAddress(options.proxy?.https),
      noProxy: options.proxy?.bypass ?? '',
      // Proxies commonly refuse to tunnel to port 80.
      proxyTunnel: false,
      requestTls: tls,
      factory: (origin, { connect }: Pool.Options) =>
        new Pool(origin, {
          connect: checked(typeof connect === 'function' ? connect : buildConnector(tls)),
          connections: MAX_CONNECTIONS,
          keepAliveTimeout: KEEP_ALIVE_MS,
          headersTimeout: 0,
          bodyTimeout: 0,
        }),
    });
  } catch (cause) {
    throw new Failure('bad_proxy', {}, { cause });
  }
}

function proxyAddress(value: string | undefined): string {
  if (!value) return '';
  if (/^socks/i.test(value)) throw new Error('SOCKS tunnels would skip the certificate check');
  return value.includes('://') ? value : `http://${value}`;
}
