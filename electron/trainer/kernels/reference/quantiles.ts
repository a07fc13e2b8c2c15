import { sum } from '#shared/arrays'
import { quantileCount, rowOfSeries, type Kernels } from '../kernels'
import { rowAt } from '../matrix'
import { quantileOf } from './series'

export const quantiles: Kernels['quantiles'] = ({ series, starts, widths, into }) => {
  for (let sample = 0; sample < series.count; sample++) {
    const features = rowAt(into, sample)
    let column = 0
    for (let channel = 0; channel < series.channels; channel++) {
      const x = rowOfSeries(series, sample, channel)
      starts.forEach((start, interval) => {
        const sorted = x.slice(start, start + widths[interval]).sort()
        const count = quantileCount(sorted.length)
        const mean = sum(sorted) / sorted.length
        for (let index = 0; index < count; index++) {
          features[column++] = quantileOf(sorted, count === 1 ? 0.5 : index / (count - 1)) - (index % 2) * mean
        }
      })
    }
  }
}
