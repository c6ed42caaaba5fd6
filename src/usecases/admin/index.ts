export { authorizedKeys, authorizeKey, newKeys, ownKey } from './keys.js';
export {
  listPedidos,
  pedidoPlaces,
  pedidosNamed,
  type PlacedPedido,
  type Processing,
  processPedidos,
  removePedido,
  titlesOf,
} from './pedidos.js';
export { type CopyRequest, itemsWithoutCopy, requestCopies } from './request-copies.js';
export { addRota, listRotas, removeRota } from './rotas.js';
export { type GalaxiaStatus, readStatus, type Status } from './status.js';
export { type GalaxiaSync, type SyncEvent, syncGalaxias, type SyncReport } from './sync.js';
