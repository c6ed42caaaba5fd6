/** One input of an endpoint. `whole` is a body that is a single value. */
export interface Slot {
  name: string;
  place: 'path' | 'query' | 'json' | 'form' | 'file' | 'whole';
  isRequired: boolean;
  /** Neither a list nor an object. */
  isPlain: boolean;
}

/** A call as the mucua itself describes it. */
export interface Endpoint {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Under `/api/v2`. */
  path: string;
  /** FastAPI makes it from the name of the function: `List Pedidos`. */
  title: string;
  body?: 'json' | 'form';
  slots: Slot[];
}
