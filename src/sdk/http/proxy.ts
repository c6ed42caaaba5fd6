import { BlockList, isIP } from 'node:net';
import type { ProxySettings } from './options.js';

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
