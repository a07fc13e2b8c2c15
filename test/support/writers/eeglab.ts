// Writes small EEGLAB datasets.
import { moments } from './brainvision'
import { matFile, matrix, structs } from './mat'

/** The fields of a dataset. `rows` are the channels, with the epochs one after the other. */
export function eeglabFields({ rows, rate = 4, epochs = 1, events = [], fields }) {
  const points = rows[0].length / epochs
  return {
    setname: 'synthetic',
    nbchan: rows.length,
    trials: epochs,
    pnts: points,
    srate: rate,
    xmin: 0,
    data: matrix([rows.length, points, ...(epochs > 1 ? [epochs] : [])], moments(rows).flat(), 'f4'),
    chanlocs: structs(rows.map((_, channel) => ({ labels: `C${channel + 1}`, type: '' }))),
    event: events.length > 0 ? structs(events) : [],
    ...fields,
  }
}

/** With `beside`, which is .fdt or .dat, the values are in a file of that kind. */
export function eeglabFiles(name, { beside, isNested = true, isCompressed, ...options }) {
  const stem = name.replace(/\.set$/i, '')
  const fields = eeglabFields(options)
  if (beside && !options.fields?.data) fields.data = stem.split('/').at(-1) + beside
  const values = (beside === '.dat' ? options.rows : moments(options.rows)).flat()
  return {
    [name === stem ? `${stem}.set` : name]: matFile(isNested ? { EEG: fields } : fields, { isCompressed }),
    ...(beside && { [stem + beside]: Buffer.from(Float32Array.from(values).buffer) }),
  }
}
