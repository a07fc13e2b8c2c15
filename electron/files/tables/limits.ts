const MIB = 2 ** 20

/** docs/formats/tables.md lists them. */
export const TABLE_LIMITS = {
  sheets: 1000,
  /** Excel's own. */
  sheetRows: 2 ** 20,
  sheetColumns: 2 ** 14,
  /** Of one sheet's XML, unpacked. */
  sheetBytes: 8192 * MIB,
  /** Unpacked XML that is held in memory. */
  sharedStringBytes: 256 * MIB,
  sharedStrings: 5_000_000,
  /** Of the list of sheets, and of the styles. */
  partBytes: 64 * MIB,
  /** A part that is larger than `partBytes` may unpack to this many times its size. Real sheets reach about 30. */
  unpackingRatio: 200,
  /** Excel stops at 32,767. */
  cellCharacters: 2 ** 17,
  xmlDepth: 64,
  merges: 1_000_000,
  footerBytes: 64 * MIB,
  /** Of a Parquet page, packed or not. */
  pageBytes: 256 * MIB,
  pageValues: 2 ** 25,
  /** With each list counted by its length. */
  parquetColumns: 2 ** 20,
  parquetRows: 2 ** 31,
  /** Of the pages and dictionaries of one row group that are in memory together. */
  heldBytes: 2048 * MIB,
} as const
