// The plainest Parquet: columns of doubles or texts that may be null, one page each. Richer files come from pyarrow.
function varint(value) {
  const bytes = []
  for (; value >= 128; value = Math.floor(value / 128)) bytes.push((value % 128) | 128)
  return [...bytes, value]
}

// Thrift's compact protocol: each gives a type and its bytes.
const int = (value) => [5, varint(2 * value)]
const long = (value) => [6, varint(2 * value)]
const text = (value) => [8, [...varint(Buffer.byteLength(value)), ...Buffer.from(value)]]
const list = (items) => [
  9,
  [0xf0 | (items[0]?.[0] ?? 12), ...varint(items.length), ...items.flatMap(([, bytes]) => bytes)],
]
const struct = (fields) => [
  12,
  [...Object.entries(fields).flatMap(([id, [type, bytes]]) => [type, ...varint(2 * Number(id)), ...bytes]), 0],
]

const DOUBLE = 5
const BYTE_ARRAY = 6

const withLength = (bytes) => Buffer.concat([Buffer.from(Uint32Array.of(bytes.length).buffer), Buffer.from(bytes)])

function pageOf(cells, type) {
  const given = cells.filter((cell) => cell !== null)
  const values =
    type === DOUBLE
      ? Buffer.from(Float64Array.from(given).buffer)
      : Buffer.concat(given.map((cell) => withLength(Buffer.from(String(cell)))))
  const body = Buffer.concat([withLength(cells.flatMap((cell) => [2, Number(cell !== null)])), values])
  const levels = { 1: int(cells.length), 2: int(0), 3: int(3), 4: int(3) }
  const [, header] = struct({ 1: int(0), 2: int(body.length), 3: int(body.length), 5: struct(levels) })
  return Buffer.concat([Buffer.from(header), body])
}

/** The first row has the names. */
export function parquetBytes([names, ...rows], groupRows = rows.length) {
  const types = names.map((_, column) => (rows.some((row) => typeof row[column] === 'string') ? BYTE_ARRAY : DOUBLE))
  const pieces = [Buffer.from('PAR1')]
  let position = 4
  const groups = []
  for (let first = 0; first < rows.length; first += groupRows) {
    const own = rows.slice(first, first + groupRows)
    const chunks = names.map((name, column) => {
      const cells = own.map((row) => row[column] ?? null)
      const page = pageOf(cells, types[column])
      const sizes = { 5: long(own.length), 6: long(page.length), 7: long(page.length), 9: long(position) }
      const described = { 1: int(types[column]), 2: list([int(0)]), 3: list([text(name)]), 4: int(0), ...sizes }
      pieces.push(page)
      position += page.length
      return struct({ 2: long(0), 3: struct(described) })
    })
    groups.push(struct({ 1: list(chunks), 2: long(0), 3: long(own.length) }))
  }
  const schema = [
    struct({ 4: text('schema'), 5: int(names.length) }),
    ...names.map((name, column) => struct({ 1: int(types[column]), 3: int(1), 4: text(name) })),
  ]
  const [, footer] = struct({ 1: int(1), 2: list(schema), 3: long(rows.length), 4: list(groups) })
  return Buffer.concat([...pieces, Buffer.from(footer), withLength(footer).subarray(0, 4), Buffer.from('PAR1')])
}
