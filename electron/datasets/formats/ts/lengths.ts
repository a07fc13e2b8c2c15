// The channels of one sample may differ in length. What a shorter one lacks was never measured, so it is not missing.
import { InputError } from '#shared/errors'
import { formatCount, plural } from '#shared/format'
import type { Warning } from '#shared/samples/dataset'
import { stretch } from '../../dsp/resample'
import { checkSampleSize, type Source } from '../reader'

const DONE = {
  pad: 'The shorter are padded with their last values. If they cover the same time at a lower rate, set data.lengths to resample.',
  resample: 'The shorter are stretched to the longest (data.lengths).',
  cut: 'The longer are cut to the shortest (data.lengths).',
}

export class ChannelLengths {
  private count = 0
  private first = ''

  constructor(private readonly source: Pick<Source, 'lengths'>) {}

  /** `where` is the sample's line. */
  equalize(rows: readonly number[][], place: string, where: string): readonly ArrayLike<number>[] {
    const { lengths: rule = 'pad' } = this.source
    // A lone question mark stands for a channel that is missing as a whole.
    const isGiven = (row: readonly number[]): boolean => row.length > 1 || !Number.isNaN(row[0])
    const lengths = rows.filter(isGiven).map(({ length }) => length)
    const shortest = lengths.reduce((a, b) => Math.min(a, b), Infinity)
    const longest = lengths.reduce((a, b) => Math.max(a, b), 0)
    if (shortest >= longest) return rows
    const span = `${formatCount(shortest)} to ${formatCount(longest)} points`
    if (rule === 'refuse') {
      throw new InputError(`${place}: the channels have ${span}. Set data.lengths to pad, resample or cut.`)
    }
    checkSampleSize(rows.length * longest, place)
    if (this.count++ === 0) this.first = `${span} in ${where}`
    return rows.map((row) => {
      if (rule === 'cut') return row.slice(0, shortest)
      if (row.length === longest || !isGiven(row)) return row
      if (rule === 'resample') return stretch(Float32Array.from(row), longest)
      return Float32Array.from({ length: longest }, (_, point) => row[Math.min(point, row.length - 1)])
    })
  }

  warnings(): Warning[] {
    const { lengths: rule = 'pad' } = this.source
    if (this.count === 0 || rule === 'refuse') return []
    const message = `The channels of ${plural(this.count, 'sample')} have unequal lengths, such as ${this.first}. ${DONE[rule]}`
    return [{ code: 'unequal-lengths', message }]
  }
}
