import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const mapFailures = {
  catalog_slow: kind<{ seconds: number }>(EXIT.failed),
  unknown_layer: kind<{ value: string }>(EXIT.notFound),
  unknown_feature: kind<{ value: string }>(EXIT.notFound),
  ambiguous_layer: kind<{ value: string; candidates: string }>(EXIT.usage),
  bad_center: kind<{ value: string }>(EXIT.usage),
  broken_layer: kind<{ name: string }>(EXIT.failed),
};
