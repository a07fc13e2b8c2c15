import { join } from 'node:path'
import { runPython } from '../../support/python'

/** The peer's own library writes the file, so that it has the usual pages, dictionaries and compression. */
const writing = (name, rows, width) => (folder, scale) => {
  const path = join(folder, name)
  runPython('formats', 'test/bench/conversion/tables.py', [path, String(rows * scale), String(width)])
  return { path }
}

export const cases = [
  {
    name: 'Parquet',
    peer: 'pandas and pyarrow',
    write: writing('a.parquet', 4000, 512),
    python: "import pandas\npandas.read_parquet(sys.argv[1]).iloc[:, 2:].to_numpy('float32')",
  },
  {
    name: 'Excel',
    peer: 'openpyxl',
    write: writing('a.xlsx', 1000, 128),
    python: [
      'import numpy, openpyxl',
      'sheet = openpyxl.load_workbook(sys.argv[1], read_only=True, data_only=True).active',
      "numpy.array([row[2:] for row in sheet.iter_rows(min_row=2, values_only=True)], 'float32')",
    ].join('\n'),
  },
]
