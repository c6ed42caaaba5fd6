import { type Adapter, Api, type MediaBase, type SaberNews } from './api.js';
import type { Certificate, TransportOptions } from './http/options.js';
import { Transport } from './http/transport.js';
import { FileCalls } from './resources/files.js';
import { GalaxiaCalls } from './resources/galaxias.js';
import { MucuaCalls } from './resources/mucuas.js';
import { MocambolaCalls } from './resources/mocambolas.js';
import { LayerCalls } from './resources/layers.js';
import { KeyCalls } from './resources/keys.js';
import { RotaCalls } from './resources/rotas.js';
import { CopyCalls } from './resources/copies.js';
import { SyncCalls } from './resources/sync.js';
import { SaberCalls } from './resources/saberes.js';
import { SessionCalls } from './resources/session.js';
import { type Credentials, fixedToken, type Scope } from './scope.js';
import { Thumbnails, type ThumbnailVerdicts } from './thumbnails.js';

export interface ClientOptions extends TransportOptions, Scope {
  /** A token that is never refreshed. `credentials` does more. */
  token?: string;
  credentials?: Credentials;
  adapter?: Adapter;
  /** Where files were found last time, and a way to remember it. */
  mediaBase?: MediaBase;
  onMediaBase?: (base: MediaBase) => void;
  /** For keeping a cache in step with this client's own writes. */
  onSaber?: (news: SaberNews) => void;
  /** Remembers which files are the mucua's own thumbnails, so that each is compared once. */
  thumbnailVerdicts?: ThumbnailVerdicts;
}

/** One mucua's `/api/v2`. */
export class Client {
  readonly session: SessionCalls;
  readonly saberes: SaberCalls;
  readonly files: FileCalls;
  readonly galaxias: GalaxiaCalls;
  readonly mucuas: MucuaCalls;
  readonly mocambolas: MocambolaCalls;
  readonly layers: LayerCalls;
  readonly keys: KeyCalls;
  readonly rotas: RotaCalls;
  readonly copies: CopyCalls;
  readonly sync: SyncCalls;

  constructor(readonly api: Api) {
    this.session = new SessionCalls(api);
    this.files = new FileCalls(api);
    this.saberes = new SaberCalls(api, this.files);
    this.galaxias = new GalaxiaCalls(api);
    this.mucuas = new MucuaCalls(api);
    this.mocambolas = new MocambolaCalls(api);
    this.layers = new LayerCalls(api);
    this.keys = new KeyCalls(api);
    this.rotas = new RotaCalls(api);
    this.copies = new CopyCalls(api);
    this.sync = new SyncCalls(api);
  }

  /** The site root, with no trailing slash. */
  get site(): string {
    return this.api.site;
  }

  /** The mucua's clock minus ours, in milliseconds, once it has answered. */
  get clockOffset(): number | undefined {
    return this.api.link.transport.clockOffset;
  }

  /** The certificate last shown, whether or not it was accepted. */
  get certificate(): Certificate | undefined {
    return this.api.link.transport.certificate;
  }

  /** The same connections and login, with another signal, patience or identity. */
  using(scope: Scope): Client {
    return new Client(this.api.using(scope));
  }

  close(): Promise<void> {
    return this.api.link.transport.close();
  }
}

export function createClient(options: ClientOptions): Client {
  const { adapter, mediaBase, onMediaBase, onSaber, signal, waitSeconds, onOutage, asMember, passive } =
    options;
  const credentials = options.credentials ?? fixedToken(options.token);
  const link = { transport: new Transport(options), credentials, adapter, mediaBase, onMediaBase, onSaber };
  return new Client(
    new Api(
      { ...link, thumbnails: new Thumbnails(options.thumbnailVerdicts) },
      { signal, waitSeconds, onOutage, asMember, passive },
    ),
  );
}
