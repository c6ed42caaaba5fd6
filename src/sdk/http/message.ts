import type { Payload } from './multipart.js';

export interface HttpRequest {
  method: string;
  /** Path and query on the mucua's own origin: nothing else can be reached, or sent the token. */
  target: string;
  headers: Record<string, string>;
  payload?: Payload;
  /** Whether sending it twice could do the work twice. */
  changesState: boolean;
  /** The least time the mucua gets to think before it answers. */
  replySeconds?: number;
  signal?: AbortSignal;
}

/** Read `body` to its end, or call `discard`. */
export interface Reply {
  status: number;
  header(name: string): string | undefined;
  headers: Record<string, string | string[] | undefined>;
  body: AsyncIterable<Uint8Array>;
  discard(): Promise<void>;
}

/** `GET /api/v2/acervo/find`, for messages. */
export function callOf(request: Pick<HttpRequest, 'method' | 'target'>): string {
  return `${request.method} ${request.target.split('?')[0]}`;
}

export function isHtmlReply(reply: Reply): boolean {
  return /^text\/html/i.test(reply.header('content-type') ?? '');
}
