import { isObject, textOf } from '../../domain/json.js';
import type { Rota } from '../../domain/rota.js';
import type { Place } from '../../domain/saber.js';
import type { Api } from '../api.js';
import { listOf, unwrapped } from '../decode.js';
import { placePath } from './saberes.js';

export class RotaCalls {
  constructor(private readonly api: Api) {}

  list(place: Place): Promise<Rota[]> {
    return this.api.call('listRotas', { path: placePath(place) }, (json) =>
      listOf(decodeRota, 'rotas')(unwrapped(json)),
    );
  }

  add(place: Place, { name, uri }: Rota): Promise<void> {
    return this.api.act('addRota', { path: placePath(place), json: { name, uri } });
  }

  /** Takes the rota as listed, since a mucua may know it by name, address or smid. */
  remove(place: Place, { name, uri, smid = name }: Rota): Promise<void> {
    return this.api.act('removeRota', { path: { ...placePath(place), uri, id: smid }, query: { name } });
  }
}

function decodeRota(json: unknown): Rota | undefined {
  const fields = isObject(json) ? json : { uri: json };
  const uri = textOf(fields.uri ?? fields.url ?? fields.endereco ?? fields.address ?? fields.remote);
  const smid = textOf(fields.smid ?? fields.id);
  return uri
    ? { name: textOf(fields.name ?? fields.nome ?? fields.mucua_slug) ?? uri, uri, ...(smid && { smid }) }
    : undefined;
}
