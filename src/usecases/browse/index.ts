export {
  type LoadedMap,
  loadMap,
  MAP_PATIENCE_SECONDS,
  midiasLayer,
  mucuaLayers,
  namedLayers,
} from './map.js';
export { copiesOf, readText, thumbnailOf, topTags } from './reading.js';
