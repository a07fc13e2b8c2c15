// A WAV file's markers and regions, as annotations.
import { closeSync } from 'node:fs'
import { InputError } from '#shared/errors'
import { formatBytes } from '#shared/format'
import { openFile } from '../../../files/disk'
import { decodeBytes } from '../../../files/text'
import type { Annotation } from '../../recordings/recording'
import { bytesAt, viewOf, type Chunk } from './chunks'
import type { Wav } from './header'

const MOST_BYTES = 2 ** 24
const CUE_BYTES = 24

type Described = Map<number, { label?: string; points?: number }>

/** `list` holds a chunk for each cue's label, and one for each region's length. */
function describeCues(list: Buffer, isLittle: boolean, described: Described): void {
  const view = viewOf(list)
  for (let at = 4; at + 12 <= list.length;) {
    const id = list.toString('latin1', at, at + 4)
    const size = view.getUint32(at + 4, isLittle)
    const cue = view.getUint32(at + 8, isLittle)
    const end = Math.min(list.length, at + 8 + size)
    const textFrom = (first: number): string =>
      decodeBytes(list.toString('latin1', first, end).split('\0', 1)[0]).trim()
    const own = described.get(cue)
    if (id === 'labl') described.set(cue, { ...own, label: textFrom(at + 12) || own?.label })
    if (id === 'ltxt' && at + 16 <= end) {
      described.set(cue, { label: own?.label || textFrom(at + 28), points: view.getUint32(at + 12, isLittle) })
    }
    at = end + Number(size % 2 === 1 && list[end] === 0)
  }
}

/** Those that have a label. */
export function readCues({ path, chunks, isLittle, rate }: Wav): Annotation[] {
  const table = chunks.find(({ id }) => id === 'cue ')
  if (!table) return []
  const { descriptor } = openFile(path)
  function contentsOf({ start, size }: Chunk): Buffer {
    if (size > MOST_BYTES) throw new InputError(`${path}: its cue points may take up to ${formatBytes(MOST_BYTES)}.`)
    return bytesAt(descriptor, start, size)
  }
  try {
    const described: Described = new Map()
    const list = chunks.find(
      ({ id, start }) => /^list$/i.test(id) && bytesAt(descriptor, start, 4).toString('latin1') === 'adtl',
    )
    if (list) describeCues(contentsOf(list), isLittle, described)
    const view = viewOf(contentsOf(table))
    const annotations: Annotation[] = []
    for (let at = 4; at + CUE_BYTES <= view.byteLength; at += CUE_BYTES) {
      const { label, points = 0 } = described.get(view.getUint32(at, isLittle)) ?? {}
      // Some writers give only the position in the order of play.
      const first = view.getUint32(at + 20, isLittle) || view.getUint32(at + 4, isLittle)
      if (label) annotations.push({ onset: first / rate, duration: points / rate, label })
    }
    return annotations.sort((a, b) => a.onset - b.onset)
  } finally {
    closeSync(descriptor)
  }
}
