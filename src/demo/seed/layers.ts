import type { Mucua } from '../mucua.js';

const NOTE = 'Lugar inventado para a mucua de treino.';

function feature(name: string, type: string, coordinates: unknown, more: object = {}): object {
  return {
    type: 'Feature',
    properties: { name, description: NOTE, ...more },
    geometry: { type, coordinates },
  };
}

const collection = (...features: object[]): object => ({ type: 'FeatureCollection', features });

// prettier-ignore
const LAYERS = {
  'Mucuas': collection(
    feature('Quintal de Treino', 'Point', [-47.0616, -22.9064], { desde: 2019 }),
    feature('Porto Imaginário', 'Point', [-38.5243, -3.73186], { desde: 2021 }),
    feature('Serra do Faz de Conta', 'Point', [-60.6714, 2.82384], { desde: 2023 }),
  ),
  // As text, which is how some mucuas keep it.
  'Caminhos': JSON.stringify(collection(
    feature('Rota das sementes', 'LineString', [[-47.06, -22.9], [-45.6, -20.2], [-44.9, -17.3], [-43.4, -13.3], [-42.7, -10.8], [-40.5, -9.4], [-39.3, -7.2], [-38.52, -3.73]]),
  )),
  'Territórios': collection(
    feature('Mata do Encanto', 'Polygon', [[[-65.5, -4.2], [-62, -3], [-58.4, -4.6], [-56.6, -7.8], [-58.8, -10.4], [-62.6, -9.6], [-65, -7.6], [-65.5, -4.2]]], { famílias: 120 }),
  ),
};

export function seedLayers(mucua: Mucua): void {
  for (const [name, data] of Object.entries(LAYERS))
    mucua.db.put('layers', { smid: mucua.newRecord(name, `layer ${name}`).smid, name, data });
}
