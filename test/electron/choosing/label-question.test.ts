import { expect, test } from 'vitest'
import { convertLoading } from '../../support/convert'
import { folderWith } from '../../support/data'
import { FORMAT_EXAMPLES } from '../../support/format-examples'

const { CSV, EDF } = FORMAT_EXAMPLES
const ROWS = ['control,north,x', 'patient,south,x', 'patient,north,x', 'control,south,x']

test.each([
  ['edf', EDF.recording, { window: 1 }],
  ['csv', CSV.sample([1, 2, 3, 5]), {}],
])(
  'a manifest of %s files without a label column offers the columns that vary',
  async (extension, content, options) => {
    const names = ROWS.map((_, row) => `${row}.${extension}`)
    const manifest = ['file,diagnosis,site,device', ...ROWS.map((cells, row) => `${names[row]},${cells}`)].join('\n')
    const path = folderWith({ 'manifest.csv': manifest, ...Object.fromEntries(names.map((name) => [name, content])) })
    const { choice } = await convertLoading(path, options).catch((error) => error)
    expect(choice).toEqual({
      key: 'data.label',
      options: [
        { value: 'diagnosis', detail: 'control, patient' },
        { value: 'site', detail: 'north, south' },
      ],
    })
    const { classes } = await convertLoading(path, { ...options, label: 'diagnosis' })
    expect(classes.map(({ name }) => name)).toEqual(['control', 'patient'])
  },
)
