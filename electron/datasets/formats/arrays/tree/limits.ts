/** docs/formats/arrays.md lists them. */
export const ARRAY_LIMITS = {
  /** Variables of a file, fields of a struct or members of a group. */
  names: 100_000,
  axes: 32,
  /** Of structs and groups inside one another. Deeper arrays are not searched. */
  depth: 8,
  /** In one cell array, or the fields of all the elements of one struct array. */
  items: 10_000_000,
  /** Of an array that is read whole: labels, names and other text. */
  wholeBytes: 2 ** 28,
  /** The most that deflate can shrink anything. */
  ratio: 1032,
  /** An HDF5 array of up to this size may exceed that ratio, as one that was never written does. */
  unstoredBytes: 2 ** 26,
} as const
