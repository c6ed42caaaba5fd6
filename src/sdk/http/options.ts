export interface Certificate {
  fingerprint: string;
  /** ISO 8601. */
  expires: string;
  /** Why the usual checks refuse it, if they do. */
  problem?: string;
}

export interface ProxySettings {
  http?: string;
  https?: string;
  /** As in NO_PROXY. */
  bypass?: string;
}

/** One finished request. It holds no headers or bodies, so it is safe to print. */
export interface Trace {
  method: string;
  url: string;
  outcome: string;
  milliseconds: number;
}

export interface TransportOptions {
  /** A host, a site address or an `/api/v2` address. */
  server: string;
  /** PEM certificates to trust beside the usual authorities, or a way to read them at the first request. */
  ca?: string | (() => Promise<string>);
  /** The SHA-256 fingerprint of the only certificate to accept. */
  trust?: string;
  insecure?: boolean;
  proxy?: ProxySettings;
  /** Seconds of silence after which a request is given up. */
  timeoutSeconds?: number;
  /** The most reads in flight: 6 unless given. */
  parallel?: number;
  onTrace?: (trace: Trace) => void;
}

export const DEFAULT_TIMEOUT_SECONDS = 30;
