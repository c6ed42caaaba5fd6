/** A repository that holds a file's bytes, as git-annex names it. */
export interface Copy {
  description: string;
  uuid: string;
  /** On the mucua that answered. */
  here: boolean;
}

/** Where one file of an item is kept. */
export interface FileCopies {
  file: string | null;
  copies: Copy[];
}

/** A request that a file's bytes be brought to this mucua. */
export interface Pedido {
  smid: string;
  saber_smid: string | null;
  hash_sum: string | null;
  status: string | null;
  created: string | null;
}

/** Only `pending` is known for sure, so a pedido waits unless its status plainly says that it is over. */
export function isPending({ status }: Pedido): boolean {
  return !/^(done|complete|processed|processado|finished|finalizado|conclu|atendido|cancel)/i.test(
    status ?? '',
  );
}
