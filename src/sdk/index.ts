/** The public SDK. What is exported here keeps working in later releases. */
export { type ByteSource, bytesSource } from '../domain/bytes.js';
export type { Copy, FileCopies, Pedido } from '../domain/copies.js';
export { Failure, type FailureKind, isFailure, isOutage } from '../domain/failure.js';
export type { StoredLayer } from '../domain/layer.js';
export type { MocambolaFields, NamedFields, SignUp } from '../domain/directory.js';
export type { Galaxia, Mocambola, Mucua } from '../domain/directory.js';
export type { Rota } from '../domain/rota.js';
export type {
  ArtigoText,
  ContentItem,
  Fields,
  MediaType,
  Place,
  Saber,
  SaberId,
  SaberKind,
} from '../domain/saber.js';
export { fitsFilters, type Page, type SearchQuery, type TagCount } from '../domain/search.js';
export type { ListedKey } from '../domain/ssh-key.js';
export { type Client, type ClientOptions, createClient } from './client.js';
export { listAll } from './listing.js';
export { type Evidence, type Operation, type OperationName, OPERATIONS } from './operations.js';
export type { IncomingFile } from './resources/files.js';
export type { Credentials, Scope } from './scope.js';
