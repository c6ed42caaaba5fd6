import { BlockList, isIP } from 'node:net';
import { rootCertificates, TLSSocket } from 'node:tls';
import { buildConnector, type Dispatcher, Pool, ProxyAgent } from 'undici';
import { parseFingerprint } from '../../domain/address.js';
import { Failure } from '../../domain/failure.js';
import {
  type Certificate,
  DEFAULT_TIMEOUT_SECONDS,
  type ProxySettings,
  type TransportOptions,
} from './options.js';

export const KEEP_ALIVE_MS = 4000;
/** One that never answers must leave time for the host's other addresses. */
const ADDRESSES_IN_A_TIMEOUT = 4;

/** Our own dispatcher: keep-alive, the proxies we are given, and our own check of certificates. */
export function createDispatcher(
  options: TransportOptions & { ca?: string },
  connections: number,
  onCertificate: (certificate: Certificate) => void,
): Dispatcher {
  const trusted = options.trust && parseFingerprint(options.trust);
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = options;
  // Node's own 250 ms are over before a slow link has shaken hands.
  const patience = {
    autoSelectFamilyAttemptTimeout: Math.ceil((timeoutSeconds * 1000) / ADDRESSES_IN_A_TIMEOUT),
  };
  const tls = {
    ...patience,
    // The check comes below, before a byte is sent, so that a refusal can name the fingerprint.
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

  const factory = (origin: string | URL, { connect }: Pool.Options = {}): Dispatcher =>
    new Pool(origin, {
      connect: checked(typeof connect === 'function' ? connect : buildConnector(tls)),
      connections,
      keepAliveTimeout: KEEP_ALIVE_MS,
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  const uri = proxyFor(options.server, options.proxy);
  if (!uri) return factory(new URL(options.server).origin);
  try {
    if (/^socks/i.test(uri)) throw new Error('SOCKS tunnels would skip the certificate check');
    // Proxies commonly refuse to tunnel to port 80.
    return new ProxyAgent({
      uri,
      proxyTunnel: false,
      requestTls: tls,
      proxyTls: { ...patience, timeout: 0 },
      factory,
    });
  } catch (cause) {
    throw new Failure('bad_proxy', {}, { cause });
  }
}

/** The address of the proxy that leads to `server`, if any. */
export function proxyFor(
  server: string,
  { http, https, bypass = '' }: ProxySettings = {},
): string | undefined {
  const url = new URL(server);
  const proxy = (url.protocol === 'https:' && https) || http;
  if (!proxy || bypass.split(/[,\s]+/).some((entry) => exempts(entry.toLowerCase(), url))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

/** As in curl: `*`, a name with all below it, an address, or a range such as `10.0.0.0/8`. A port may follow. */
function exempts(entry: string, url: URL): boolean {
  const [, name = entry, port] = (!isIP(entry) && /^([^/]+):(\d+)$/.exec(entry)) || [];
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  const host = url.hostname.replace(/[[\]]|\.$/g, '');
  const wanted = name.replace(/[[\]]|^\*?\.|\.$/g, '');
  if (name === '*' || wanted === host) return true;
  return isIP(host) ? isInRange(host, wanted) : wanted !== '' && host.endsWith(`.${wanted}`);
}

function isInRange(address: string, range: string): boolean {
  const [family, longest] = isIP(address) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const [, network = '', bits = longest] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
  if (isIP(network) !== isIP(address) || Number(bits) > longest) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits), family);
  return list.check(address, family);
}
