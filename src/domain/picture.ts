/** What a JPEG shows, whatever its tags. It is made of samples, so it may hide a file, but never proves a duplicate. */

/** `start.rest`, two short digests. `rest` is empty where more follows the picture, such as a video, and hides its end. */
export type Picture = string;

/** What to file a picture under, so that `keysToSeek` finds it. */
export function keysToFile(picture: Picture | undefined): string[] {
  return picture ? [`jpeg:${picture}`, `jpeg:${startOf(picture)}`] : [];
}

/** Two pictures are one if they start alike, unless both their ends are known and differ. */
export function keysToSeek(picture: Picture | undefined): string[] {
  if (!picture) return [];
  const start = `jpeg:${startOf(picture)}`;
  return picture.endsWith('.') ? [start] : [`jpeg:${picture}`, `${start}.`];
}

function startOf(picture: Picture): string {
  return picture.slice(0, picture.indexOf('.'));
}
