/** A request's data does not fit the game. Any other exception is the game's fault. */
export class RequestError extends Error {}

/** @type {(kind: string, name: unknown, known: Iterable<string>, option: string) => Error} */
export function unknownName(kind, name, known, option) {
  const names = [...known].join(", ") || "none";
  return new Error(`there is no ${kind} "${name}": the game has ${names}. Add it to \`${option}\``);
}
