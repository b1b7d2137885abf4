/** `randomUUID` is missing over plain HTTP. */
export function newId() {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((number) => number.toString(36)).join("");
}
