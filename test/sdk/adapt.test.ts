import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { endpointsOf } from '../../src/sdk/adapt/document.js';
import { rewrite } from '../../src/sdk/adapt/rewrite.js';
import { supportFor } from '../../src/sdk/adapt/support.js';
import { WANTS } from '../../src/sdk/adapt/wants.js';
import { targetOf } from '../../src/sdk/api.js';
import { OPERATION_NAMES, OPERATIONS } from '../../src/sdk/operations.js';

const PLACE = { g: 'G', m: 'M' };
const INPUTS = {
  listPedidos: { values: PLACE },
  processPedidos: { values: PLACE },
  removePedido: { values: { ...PLACE, id: 'P', saber_smid: 'S', hash_sum: 'H' } },
  addRota: { values: PLACE, json: { name: 'N', uri: 'U' } },
  removeRota: { values: { ...PLACE, uri: 'U', id: 'N' }, query: { name: 'N' } },
  addKey: { values: {}, json: { pub_key: 'K' } },
  listLayers: { values: PLACE },
  removeMidiaFile: { values: { ...PLACE, id: 'I', hash_sum: 'H' } },
  updateMidia: { values: { ...PLACE, id: 'I' }, json: { title: 'T', smid: 'I', unknown: 1 } },
  publishMidia: { values: { ...PLACE, id: 'I' } },
  createMucua: { values: { g: 'G' }, json: { name: 'N', description: 'D' } },
  setPassword: { values: PLACE, form: { password: 'old', new_password: 'new' } },
};

/** `METHOD /path?query,names json:a,b "Title"`. A name that ends in `~` is optional; one in `[]` is a list. */
function documentOf(lines) {
  const paths = { '/acervo/find': { get: {} } };
  const fieldsOf = (names = '') =>
    names
      .split(',')
      .filter(Boolean)
      .map((name) => ({
        name: name.replace(/[~[\]]/g, ''),
        required: !name.endsWith('~'),
        schema: { type: name.includes('[]') ? 'array' : 'string' },
      }));
  for (const line of lines) {
    const [, method, path, query, type, body, summary] =
      /^(\w+) ([^ ?]+)(?:\?(\S+))?(?: (json|form):(\S*))?(?: "(.*)")?$/.exec(line);
    const schema = {
      required: fieldsOf(body)
        .filter(({ required }) => required)
        .map(({ name }) => name),
      properties: Object.fromEntries(fieldsOf(body).map((field) => [field.name, field.schema])),
    };
    (paths[path] ??= {})[method.toLowerCase()] = {
      summary,
      parameters: fieldsOf(query).map((field) => ({ ...field, in: 'query' })),
      requestBody: type && { content: { [`application/${type}`]: { schema } } },
    };
  }
  return { paths };
}

function sentBy(name, document, override) {
  const { status, plan } = supportFor(name, endpointsOf(document), override);
  if (status === 'missing') return 'nothing';
  const planned = { ...OPERATIONS[name], ...INPUTS[name] };
  const call = plan ? rewrite(planned, plan) : planned;
  const body = call.json ? JSON.stringify(call.json) : call.form && new URLSearchParams(call.form);
  return [call.method, targetOf(call), body].filter(Boolean).join(' ');
}

describe('a call is found', () => {
  // prettier-ignore
  test.each([
    ['listPedidos', ['GET /{galaxia_slug_smid}/{mucua_slug_smid}/pedido/list', 'GET /pedido/{smid}'], 'GET /G/M/pedido/list'],
    ['listPedidos', ['GET /pedidos/process', 'GET /pedidos/count', 'GET /solicitações/?galaxia_smid~'], 'GET /solicita%C3%A7%C3%B5es/?galaxia_smid=G'],
    ['listPedidos', ['GET /{mucua}/{galaxia}/pedidos'], 'GET /M/G/pedidos'],
    ['listPedidos', ['GET /pedidos/pendentes', 'GET /pedidos'], 'GET /pedidos'],
    ['processPedidos', ['POST /pedidos "Create Pedido"', 'PUT /pedidos/processar', 'POST /pedido/{smid}/process'], 'PUT /pedidos/processar'],
    ['processPedidos', ['POST /fila "Process Pedidos"'], 'POST /fila'],
    ['removePedido', ['DELETE /pedidos', 'DELETE /pedido?pedido_id'], 'DELETE /pedido?pedido_id=P'],
    ['removePedido', ['POST /pedidos/cancelar json:smid'], 'POST /pedidos/cancelar {"smid":"P"}'],
    ['removePedido', ['DELETE /pedido/{midia_smid}/{hash_sum}'], 'DELETE /pedido/S/H'],
    ['addRota', ['POST /{g}/{m}/rota json:nome,url'], 'POST /G/M/rota {"nome":"N","url":"U"}'],
    ['addRota', ['PUT /rotas/{nome}?endereco'], 'PUT /rotas/N?endereco=U'],
    ['addRota', ['POST /{g}/{m}/rota form:rota'], 'POST /G/M/rota name=N&rota=U'],
    ['addRota', ['POST /{g}/{m}/rota?name "Remove Rota"', 'PUT /{g}/{m}/rota json:name,uri'], 'PUT /G/M/rota {"name":"N","uri":"U"}'],
    ['removeRota', ['DELETE /{g}/{m}/rota json:uri'], 'DELETE /G/M/rota?name=N {"uri":"U"}'],
    ['removeRota', ['DELETE /routes/{route_name}'], 'DELETE /routes/N'],
    ['addKey', ['POST /mucua/authorized_keys form:chave'], 'POST /mucua/authorized_keys chave=K'],
    ['listLayers', ['GET /mapa/{smid}', 'GET /{galaxia}/{mucua}/mapa/camadas'], 'GET /G/M/mapa/camadas'],
    ['removeMidiaFile', ['DELETE /{g}/{m}/acervo/midia/{smid}', 'DELETE /{g}/{m}/acervo/content/{smid}?hash'], 'DELETE /G/M/acervo/content/I?hash=H'],
    ['updateMidia', ['PATCH /{g}/{m}/acervo/midia/{slug} json:title'], 'PATCH /G/M/acervo/midia/I {"title":"T","smid":"I","unknown":1}'],
    ['updateMidia', ['PUT /{g}/{m}/acervo/midia/{saber_slug_smid} json:title'], 'PUT /G/M/acervo/midia/I {"title":"T","smid":"I","unknown":1}'],
    ['removeMidiaFile', ['DELETE /{g}/{m}/acervo/content/{saber_slug_smid}?hash'], 'DELETE /G/M/acervo/content/I?hash=H'],
    ['publishMidia', ['POST /{g}/{m}/acervo/midia/{saber_smid}/publicar', 'PUT /{g}/{m}/blog/publish/{smid}'], 'POST /G/M/acervo/midia/I/publicar'],
    ['listPedidos', ['GET /{g}/{m}/pedidos/'], 'GET /G/M/pedidos/'],
    ['addRota', ['POST /{galaxia_slug}/{mucua_slug}/rota json:mucua_slug,uri'], 'POST /G/M/rota {"mucua_slug":"N","uri":"U"}'],
    ['addRota', ['POST /{g}/rota json:name,mucua_slug,uri'], 'POST /G/rota {"name":"N","mucua_slug":"N","uri":"U"}'],
    ['addRota', ['POST /{g}/rota json:name,mucua_smid,uri'], 'POST /G/rota {"name":"N","mucua_smid":"M","uri":"U"}'],
    ['removeRota', ['DELETE /{g}/{m}/rota?mucua_slug'], 'DELETE /G/M/rota?mucua_slug=N'],
    ['createMucua', ['POST /{g}/mucua json:nome,descricao~'], 'POST /G/mucua {"nome":"N","descricao":"D"}'],
    ['setPassword', ['POST /{g}/{m}/mocambola/password json:senha,nova_senha'], 'POST /G/M/mocambola/password {"senha":"old","nova_senha":"new"}'],
  ])('%s among %j', (name, lines, sent) => expect(sentBy(name, documentOf(lines))).toBe(sent));

  test('under a prefix, with a body that is one referenced string', () => {
    const post = {
      requestBody: {
        required: true,
        content: { 'application/json': { schema: { allOf: [{ $ref: '#/components/schemas/Key' }] } } },
      },
    };
    const paths = {
      '/api/v2/acervo/find': { get: {} },
      '/api/v2/mucua/authorized_keys': { post },
      '/keys': { post },
    };
    const components = { schemas: { Key: { type: 'string', title: 'Pub Key' } } };
    expect(sentBy('addKey', { paths, components })).toBe('POST /mucua/authorized_keys "K"');
  });
});

describe('nothing is sent', () => {
  // prettier-ignore
  test.each([
    ['two fit', 'processPedidos', ['POST /acervo/pedidos/process', 'POST /blog/pedidos/process']],
    ['it may create a pedido', 'processPedidos', ['POST /{g}/{m}/pedidos']],
    ['its verb is unknown', 'processPedidos', ['POST /pedidos/limpar "Limpar Pedidos"']],
    ['it does more', 'processPedidos', ['POST /pedidos/process/cancel']],
    ['it would remove them all', 'removePedido', ['DELETE /{g}/{m}/pedidos']],
    ['it would remove all of an item', 'removePedido', ['DELETE /{g}/{m}/pedido/{midia_smid}']],
    ['it removes something else', 'removePedido', ['DELETE /pedido/{smid}/log "Delete Pedido Log"']],
    ['the rota cannot be named', 'removeRota', ['DELETE /{g}/{m}/rota']],
    ['it requires what we lack', 'addRota', ['POST /{g}/{m}/rota json:name,uri,port']],
    ['it may only test the rota', 'addRota', ['POST /rotas json:uri "Test Rota"']],
    ['it may replace the list', 'addKey', ['POST /mucua/authorized_keys json:keys[]']],
    ['it may replace the own key', 'addKey', ['POST /mucua/pub_key json:pub_key']],
    ['it would remove every file', 'removeMidiaFile', ['DELETE /{g}/{m}/acervo/content/{smid}']],
    ['it removes the whole midia', 'removeMidiaFile', ['DELETE /{g}/{m}/acervo/midia/{smid}?hash_sum~']],
    ['it may replace every key', 'addKey', ['PUT /mucua/authorized_keys json:pub_key']],
    ['it changes a mucua that exists', 'createMucua', ['POST /{g}/mucua/{m} json:name']],
    ['it creates a galaxia', 'createMucua', ['POST /mucua/{m}/galaxia json:name']],
    ['a password would be in the address', 'setPassword', ['POST /{g}/{m}/mocambola/password?new_password']],
    ['the path climbs out of the API', 'processPedidos', ['POST /../pedidos/process']],
  ])('when %s', (_, name, lines) => expect(sentBy(name, documentOf(lines))).toBe('nothing'));
});

describe('an override', () => {
  test('decides between rivals, and takes its names from the document', () => {
    const document = documentOf(['POST /a/rotas json:nome,url', 'POST /b/rotas json:name,uri']);
    expect(sentBy('addRota', document, 'POST /a/rotas')).toBe('POST /a/rotas {"nome":"N","url":"U"}');
  });

  test.each([
    ['removePedido', 'DELETE /fila/{smid}', 'DELETE /fila/P'],
    ['removePedido', 'POST /fila/tirar', 'POST /fila/tirar?smid=P'],
    ['removeRota', 'DELETE /{galaxia}/elos/{name}', 'DELETE /G/elos/N'],
    ['addRota', 'PUT /elos', 'PUT /elos {"name":"N","uri":"U"}'],
    ['removeMidiaFile', 'DELETE /{g}/{m}/x/{id}', 'DELETE /G/M/x/I?hash_sum=H'],
  ])('of %s to %s still names its item with no document', (name, override, sent) => {
    expect(sentBy(name, undefined, override)).toBe(sent);
  });

  test('cannot point a removal at a call that takes no item', () => {
    expect(sentBy('removePedido', documentOf(['DELETE /pedidos']), 'DELETE /pedidos')).toBe('nothing');
  });
});

test('every guessed call can be adapted, and none that a real client was seen to make', () => {
  const withEvidence = (evidence) => OPERATION_NAMES.filter((name) => OPERATIONS[name].evidence === evidence);
  expect(withEvidence('guess').filter((name) => !WANTS[name])).toEqual([]);
  expect(withEvidence('seen').filter((name) => WANTS[name])).toEqual([]);
});

test('no write is taken for another when its own endpoint is absent', () => {
  const lineOf = (name) => {
    const { method, path } = OPERATIONS[name];
    const { query = [], json, form } = WANTS[name] ?? {};
    const body =
      method === 'POST' || method === 'PUT'
        ? ` json:${(json ?? form ?? []).map((field) => `${field}~`)}`
        : '';
    return `${method} ${path}${query.length > 0 ? `?${query}` : ''}${body}`;
  };
  for (const name of Object.keys(WANTS)) {
    const others = OPERATION_NAMES.filter((other) => other !== name).map(lineOf);
    expect([name, supportFor(name, endpointsOf(documentOf(others))).status]).toEqual([name, 'missing']);
  }
});

test('a removal always names its item, whatever the document', () => {
  const segment = fc.constantFrom(
    'pedido',
    'pedidos',
    'remover',
    'all',
    'process',
    'x',
    '{g}',
    '{smid}',
    '{outro}',
    '{midia_smid}',
  );
  const line = fc
    .tuple(
      fc.constantFrom('GET', 'POST', 'DELETE'),
      fc.uniqueArray(segment, { minLength: 1, maxLength: 3 }),
      fc.constantFrom('', '?id', '?id~', '?force~', ' json:smid'),
    )
    .map(([method, path, rest]) => `${method} /${path.join('/')}${rest}`);
  const property = fc.property(fc.array(line, { maxLength: 4 }), (lines) => {
    expect(sentBy('removePedido', documentOf(lines))).toMatch(/^nothing$|[/="]P\b/);
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});

test('any JSON is read without a crash, and only Baobáxia passes for it', () => {
  const property = fc.property(fc.jsonValue(), (noise) => {
    const post = {
      parameters: [noise, { $ref: '#/loop' }],
      requestBody: { content: { json: { schema: noise } } },
    };
    const document = { loop: { $ref: '#/loop' }, paths: { '/acervo/x': { post, parameters: noise } } };
    expect(endpointsOf(document)).toHaveLength(1);
    expect(endpointsOf({ paths: { '/other': { get: noise } } })).toBeUndefined();
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});
