/** What the practice mucua stores. The fields have their names on the wire. */
export interface StoredFile {
  path: string;
  hash_sum: string;
  caption?: string | null;
}

export interface Stored {
  smid: string;
  slug: string;
  name: string;
  description?: string | null;
  is_public: boolean;
  is_local: boolean;
  created: string;
  last_update: string;
  content: StoredFile[];
}

export interface Placed {
  galaxia_smid: string;
  mucua_smid: string;
}

export interface Item extends Stored, Placed {
  title: string;
  type?: string;
  tags: string[];
  creator: string;
  [field: string]: unknown;
}

export interface Account extends Stored, Placed {
  username: string;
  email?: string | null;
  recovery_question?: string | null;
  roles: string[];
}

export interface Tables {
  acervo: Item;
  blog: Item;
  galaxias: Stored & { default_mucua: string };
  mucuas: Stored & { public_uri: string | null };
  mocambolas: Account;
  /** By username. In plain text: nothing here is worth protecting. */
  secrets: { smid: string; password: string; answer?: string | null };
  /** By `hash_sum`. `file` is the name under the blobs folder. */
  blobs: { smid: string; file: string; size: number };
  /** The neighbouring mucua's items, until a sync brings them. */
  neighbour: Item & { application: 'acervo' | 'blog' };
  rotas: Placed & { smid: string; name: string; uri: string };
  /** By `hash_sum`: the other linked mucuas that hold it, as of the last sync. */
  holders: { smid: string; mucuas: string[] };
  keys: { smid: string; key: string };
  pedidos: Placed & { smid: string; saber_smid: string; hash_sum: string; status: string; created: string };
  layers: { smid: string; name: string; data: unknown };
}
