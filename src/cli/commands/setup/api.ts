import { resolve } from 'node:path';
import { type ByteSource, bytesSource, MAX_REPLY_BYTES } from '../../../domain/bytes.js';
import { type CallField, splitField, typedValue } from '../../../domain/call-fields.js';
import { Failure } from '../../../domain/failure.js';
import { isTooDeep, MAX_JSON_DEPTH, parseJson } from '../../../domain/json.js';
import { chosen } from '../../../domain/text.js';
import { type ApiReply, callApi, filledPath, METHODS, replyText } from '../../../features/setup/api.js';
import { readSmallFile } from '../../../files/small-file.js';
import { fileSource } from '../../../files/source.js';
import { safeLine, safeText } from '../../../present/safe.js';
import type { Invocation } from '../../invocation.js';
import { confirm, readStandardInput } from '../../prompt.js';
import type { API_OPTIONS } from './definitions.js';

export async function api(invocation: Invocation<typeof API_OPTIONS>): Promise<void> {
  const { args, options, host, t } = invocation;
  const method = chosen('METHOD', args[0] ?? '', METHODS);
  const connection = await invocation.connection();
  const fields = await fieldsFrom(invocation);
  const [input, upload] = [options.input, options.upload];
  const call = {
    method,
    fields,
    headers: options.header ?? [],
    asForm: options.form,
    body: input === undefined ? undefined : await bodyIn(invocation, input),
    file: upload === undefined ? undefined : await fileSource(resolve(host.cwd, upload)),
    path: await filledPath(connection, args[1] ?? ''),
  };
  if (method === 'DELETE') await confirm(invocation, t('api.confirm', { path: call.path }));
  const reply = await callApi(connection, call);
  await print(invocation, reply, `${method} ${call.path}`);
  if (reply.failure) throw reply.failure;
}

async function fieldsFrom(invocation: Invocation<typeof API_OPTIONS>): Promise<CallField[]> {
  const fields: CallField[] = (invocation.options.rawField ?? []).map(splitField);
  for (const [name, value] of (invocation.options.field ?? []).map(splitField))
    fields.push([
      name,
      value.startsWith('@') ? (await bytesIn(invocation, value.slice(1))).toString() : typedValue(value),
    ]);
  const [tooDeep] = fields.find(([name]) => name.split('[').length > MAX_JSON_DEPTH) ?? [];
  if (tooDeep) throw new Failure('field_too_deep', { limit: MAX_JSON_DEPTH });
  return fields;
}

function bytesIn(invocation: Invocation, path: string): Promise<Buffer> {
  return path === '-'
    ? readStandardInput(invocation, MAX_REPLY_BYTES)
    : readSmallFile(resolve(invocation.host.cwd, path), MAX_REPLY_BYTES);
}

async function bodyIn(invocation: Invocation, path: string): Promise<ByteSource> {
  return bytesSource(path, await bytesIn(invocation, path));
}

/** Byte for byte in a pipe, cleaned on a terminal, and one document with `--json`. */
async function print(
  { options, output }: Invocation<typeof API_OPTIONS>,
  reply: ApiReply,
  call: string,
): Promise<void> {
  const { status, headers } = reply;
  if (options.include && output.format !== 'json') {
    const lines = headers.map(
      ([name, value]) => `${output.style.dim(`${safeLine(name)}:`)} ${safeLine(value)}`,
    );
    await output.lines([`HTTP/1.1 ${status}`, ...lines, '']);
  }
  if (output.format === 'pipe') {
    for await (const chunk of reply.body) {
      await output.write(chunk);
      if (output.isClosed) break;
    }
    return;
  }

  if (!reply.isText) {
    await reply.discard();
    output.warn({ kind: 'api_binary', type: reply.mimeType });
  }
  const text = reply.isText ? await replyText(reply, call) : '';
  const json = parseJson(text);
  if (isTooDeep(json)) throw new Failure('too_deep', { what: call, limit: MAX_JSON_DEPTH });
  const body = json === undefined ? text || null : json;
  if (output.format === 'json')
    return output.json(options.include ? { status, headers: Object.fromEntries(headers), body } : body);
  if (json !== undefined) return output.json(json);
  if (text) await output.lines([safeText(text).trimEnd()]);
}
