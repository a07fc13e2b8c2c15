// Writes small EDF+ files, from the format's specification.
const field = (value, width) => String(value).padEnd(width)

/** A signal is {name, rate, values, unit}, and is stored in steps of 0.01. `onsets` are the records', which last a second each. */
export function edfBytes({ signals = [], annotations = [], onsets, start = '00.00.00' }) {
  const records = signals.length > 0 ? signals[0].values.length / signals[0].rate : 1
  const lists = annotations
    .map(([onset, duration, label]) => `+${onset}${duration ? `\x15${duration}` : ''}\x14${label}\x14\0`)
    .join('')
  const all = [...signals, { name: 'EDF Annotations', rate: 8 + Math.ceil(Buffer.byteLength(lists) / 2) }]
  const each = (width, valueOf) => all.map((signal) => field(valueOf(signal), width)).join('')
  const header = [
    ...[
      field(0, 8),
      field('X X X X', 80),
      field('Startdate X X X X', 80),
      '01.02.03',
      start,
      field(256 * (all.length + 1), 8),
    ],
    ...[
      field(onsets ? 'EDF+D' : 'EDF+C', 44),
      field(records, 8),
      field(signals.length > 0 ? 1 : 0, 8),
      field(all.length, 4),
    ],
    ...[
      each(16, ({ name }) => name),
      each(80, () => ''),
      each(8, ({ unit = '' }) => unit),
      each(8, () => -327.68),
      each(8, () => 327.67),
    ],
    ...[
      each(8, () => -32768),
      each(8, () => 32767),
      each(80, () => ''),
      each(8, ({ rate }) => rate),
      each(32, () => ''),
    ],
  ]
  const blocks = Array.from({ length: records }, (_, record) =>
    all.map(({ rate, values }) => {
      if (values) {
        return Buffer.from(
          Int16Array.from(values.slice(record * rate, (record + 1) * rate), (value) => Math.round(100 * value)).buffer,
        )
      }
      const block = Buffer.alloc(2 * rate)
      block.write(`+${onsets?.[record] ?? record}\x14\x14\0${record === 0 ? lists : ''}`)
      return block
    }),
  )
  return Buffer.concat([Buffer.from(header.join('')), ...blocks.flat()])
}
