// Writes small BrainVision recordings, from the format's specification.
import { range } from '#shared/arrays'

const TYPES = {
  INT_16: Int16Array,
  UINT_16: Uint16Array,
  INT_32: Int32Array,
  IEEE_FLOAT_32: Float32Array,
  IEEE_FLOAT_64: Float64Array,
}

const linesOf = (settings) =>
  Object.entries(settings).flatMap(([key, value]) => (value === undefined ? [] : `${key}=${value}`))

export const moments = (rows) => range(rows[0].length).map((point) => rows.map((row) => row[point]))

function binaryOf(rows, { DataOrientation }, { BinaryFormat, UseBigEndianOrder }) {
  const Type = TYPES[BinaryFormat] ?? Int16Array
  const bytes = Buffer.from(Type.from((DataOrientation === 'VECTORIZED' ? rows : moments(rows)).flat()).buffer)
  return UseBigEndianOrder === 'YES' ? bytes[`swap${8 * Type.BYTES_PER_ELEMENT}`]() : bytes
}

/** The files of the recording `name`. `rows` are the stored values of each channel, unless `data` is given in their place. */
export function brainVisionFiles(name, options) {
  const { rows, rate = 4, markers = [], ascii, data, encoding = 'utf8' } = options
  const stem = name.replace(/\.vhdr$/i, '')
  const own = stem.split('/').at(-1)
  const channels = options.channels ?? rows.map((_, channel) => `C${channel + 1},,1,µV`)
  const binary = { BinaryFormat: 'INT_16', ...options.binary }
  const common = {
    Codepage: encoding === 'utf8' ? 'UTF-8' : 'ANSI',
    DataFile: `${own}.eeg`,
    MarkerFile: `${own}.vmrk`,
    DataFormat: ascii ? 'ASCII' : 'BINARY',
    DataOrientation: 'MULTIPLEXED',
    NumberOfChannels: channels.length,
    SamplingInterval: 1e6 / rate,
    ...options.common,
  }
  const header = [
    'Brain Vision Data Exchange Header File Version 1.0',
    '; Synthetic',
    '[Common Infos]',
    ...linesOf(common),
    ...(ascii ? ['[ASCII Infos]', ...linesOf(ascii)] : ['[Binary Infos]', ...linesOf(binary)]),
    '[Channel Infos]',
    ...channels.map((line, channel) => `Ch${channel + 1}=${line}`),
    '[Comment]',
    options.comment ?? 'NumberOfChannels=99',
  ]
  const marks = [
    'Brain Vision Data Exchange Marker File, Version 1.0',
    '[Marker Infos]',
    ...markers.map((line, marker) => `Mk${marker + 1}=${line}`),
  ]
  return {
    [name === stem ? `${stem}.vhdr` : name]: Buffer.from(header.join('\r\n'), encoding),
    [`${stem}.vmrk`]: Buffer.from(marks.join('\r\n'), encoding),
    [`${stem}.eeg`]: data ?? binaryOf(rows, common, binary),
  }
}
