import { createServer, type IncomingMessage, request as forward } from 'node:http';
import type { Rig } from './rig.js';

const KEPT_AT_EACH_END = 2048;

export interface Sink {
  url: string;
  /** Of request bodies, so far. */
  bytes: number;
}

/** A front for `server` that throws away the middle of each long body, so that a file of any size takes no disk. */
export async function startSink(rig: Rig, server: string): Promise<Sink> {
  const sink = { url: '', bytes: 0 };

  async function endsOf(request: IncomingMessage): Promise<Buffer> {
    let [head, tail] = [Buffer.alloc(0), Buffer.alloc(0)];
    for await (const chunk of request as AsyncIterable<Buffer>) {
      sink.bytes += chunk.length;
      const room = KEPT_AT_EACH_END - head.length;
      head = Buffer.concat([head, chunk.subarray(0, room)]);
      tail = Buffer.concat([tail, chunk.subarray(room).subarray(-KEPT_AT_EACH_END)]).subarray(
        -KEPT_AT_EACH_END,
      );
    }
    return Buffer.concat([head, tail]);
  }

  const listener = createServer({ requestTimeout: 0 }, (request, response) => {
    const hangUp = (): void => void response.destroy();
    endsOf(request).then((body) => {
      const headers = { ...request.headers, 'content-length': body.length };
      forward(server, { path: request.url, method: request.method, headers, agent: false }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
      )
        .on('error', hangUp)
        .end(body);
    }, hangUp);
  });
  sink.url = await rig.listen(listener);
  return sink;
}
