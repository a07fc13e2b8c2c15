// Writes small BDF files as BioSemi's recorder does, and plain EDF files, which have no annotations.
import { range } from '#shared/arrays'

const field = (value, width) => String(value).padEnd(width)

/** A signal is { name, values, limits }: what is stored, and [low, high, digital low, digital high]. A record is a second. */
export function plainEdfBytes({ signals, rate = 4, isBdf = true, claimed }) {
  const size = isBdf ? 3 : 2
  const top = 2 ** (8 * size - 1)
  const records = signals[0].values.length / rate
  const each = (width, valueOf) => signals.map((signal) => field(valueOf(signal), width)).join('')
  const limit = (place) => each(8, ({ limits = [-top, top - 1, -top, top - 1] }) => limits[place])
  const header = [
    isBdf ? '\xffBIOSEMI' : field(0, 8),
    field('X F X Erika_Mustermann', 160),
    '01.02.0300.00.00',
    field(256 * (signals.length + 1), 8),
    field(isBdf ? '24BIT' : '', 44),
    field(claimed ?? records, 8) + field(1, 8) + field(signals.length, 4),
    each(16, ({ name }) => name) + each(80, () => '') + each(8, () => 'uV'),
    ...range(4).map(limit),
    each(80, () => '') + each(8, () => rate) + each(32, () => ''),
  ]
  const data = Buffer.alloc(records * signals.length * rate * size)
  signals.forEach(({ values }, signal) =>
    values.forEach((value, point) => {
      const place = (Math.floor(point / rate) * signals.length + signal) * rate + (point % rate)
      data.writeIntLE(value, size * place, size)
    }),
  )
  return Buffer.concat([Buffer.from(header.join(''), 'latin1'), data])
}
