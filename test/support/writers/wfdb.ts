// Writes small WFDB records and their annotations, from the format's specification.
import { moments } from './brainvision'

const SYMBOLS = ' NLRaVFJASEj/Q~ | sT*D"=pB^t+u?![]en@xf()r'

const words = (...values) => Buffer.from(Uint16Array.from(values).buffer)

/** A mark is [time, symbol or code, text]. With `rate`, the file states its unit of time. */
export function annotationBytes(marks, rate) {
  let last = 0
  const all = [...(rate ? [[0, '"', `## time resolution: ${rate}`]] : []), ...marks]
  const parts = all.flatMap(([time, symbol, text]) => {
    const step = time - last
    last = time
    const code = typeof symbol === 'number' ? symbol : SYMBOLS.indexOf(symbol)
    const isNear = step >= 0 && step < 1024
    return [
      isNear ? words((code << 10) | step) : words(59 << 10, step >> 16, step, code << 10),
      ...(text ? [words((63 << 10) | text.length), Buffer.from(text.length % 2 ? `${text}\0` : text)] : []),
    ]
  })
  return Buffer.concat([...parts, words(0)])
}

/** The files of the record `name`, in format 16 at a gain of 1. `annotators` has marks by extension. */
export function wfdbFiles(name, { rows, rate = 4, leads = ['I', 'II', 'III'], comments = [], annotators = {} }) {
  const stem = name.replace(/\.hea$/i, '')
  const own = stem.split('/').at(-1)
  const header = [
    `${own} ${rows.length} ${rate} ${rows[0].length}`,
    ...rows.map((_, lead) => `${own}.dat 16 1/mV 16 0 0 0 0 ${leads[lead]}`),
    ...comments.map((comment) => `#${comment}`),
  ]
  return {
    [name === stem ? `${stem}.hea` : name]: `${header.join('\n')}\n`,
    [`${stem}.dat`]: Buffer.from(Int16Array.from(moments(rows).flat()).buffer),
    ...Object.fromEntries(
      Object.entries(annotators).map(([kind, marks]) => [`${stem}.${kind}`, annotationBytes(marks)]),
    ),
  }
}
