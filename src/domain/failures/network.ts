import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const networkFailures = {
  private_key: kind(EXIT.usage),
  broken_key: kind<{ line: number }>(EXIT.usage),
  no_key: kind(EXIT.usage),
  bad_rota_name: kind<{ name: string }>(EXIT.usage),
  bad_rota_uri: kind<{ uri: string }>(EXIT.usage),
  rota_exists: kind<{ name: string; uri: string }>(EXIT.usage),
  same_mucua: kind<{ first: string; second: string }>(EXIT.usage),
  uri_needs_galaxia: kind(EXIT.usage),
  no_profiles: kind(EXIT.usage),
  galaxia_not_shared: kind<{ first: string; second: string }>(EXIT.notFound),
  bad_age: kind<{ value: string }>(EXIT.usage),
  unknown_rota: kind<{ name: string }>(EXIT.notFound),
  unknown_pedido: kind<{ id: string }>(EXIT.notFound),
  nothing_to_copy: kind<{ title: string }>(EXIT.notFound),
  ambiguous_call: kind<{ operation: string; calls: string; server: string }>(EXIT.notFound),
  neighbour_off: kind<{ galaxia: string; names: string }>(EXIT.failed),
  neighbour_lacks_key: kind<{ galaxia: string; names: string; name: string }>(EXIT.failed),
  own_key: kind<{ fingerprint: string }>(EXIT.usage),
  change_not_shown: kind<{ operation: string }>(EXIT.failed),
  sync_unconfirmed: kind<{ galaxia: string; code: string }>(EXIT.tryLater),
};
