import { range } from '#shared/arrays'
import { RIVALS, TAPS, type Kernels } from '../kernels'
import { rowAt } from '../matrix'
import { convolve, sumOfChannels } from './series'

/** The square root, which below the knee falls to 0 in a straight line. */
const rootOf = (count: number, knee: number): number => Math.max(count, 0) / Math.sqrt(Math.max(count, knee))

/** A kernel wins wholly at the extreme, and not at all `width` away from it. */
function countWins(outputs: readonly Float64Array[], width: number): Record<'soft' | 'hard', Float64Array> {
  const soft = new Float64Array(RIVALS)
  const hard = new Float64Array(RIVALS)
  for (let t = 0; t < outputs[0].length; t++) {
    let largest = -Infinity
    let smallest = Infinity
    for (const own of outputs) {
      largest = Math.max(largest, own[t])
      smallest = Math.min(smallest, own[t])
    }
    for (let rival = 0; rival < RIVALS; rival++) {
      soft[rival] += largest * Math.max(0, 1 - (largest - outputs[rival][t]) / width)
      hard[rival] += Math.max(0, 1 - (outputs[rival][t] - smallest) / width)
    }
  }
  return { soft, hard }
}

export const hydra: Kernels['hydra'] = ({ series, weights, channels, dilation, groups, width, knee, into }) => {
  const perGroup = channels.length / groups
  const kernelAt = (index: number): Float32Array => weights.subarray(index * TAPS, (index + 1) * TAPS)
  for (let sample = 0; sample < series.count; sample++) {
    const features = rowAt(into, sample)
    for (let group = 0; group < groups; group++) {
      const x = sumOfChannels(series, sample, channels.subarray(group * perGroup, (group + 1) * perGroup))
      const outputs = range(RIVALS).map((rival) => convolve(x, kernelAt(group * RIVALS + rival), dilation))
      const { soft, hard } = countWins(outputs, width)
      for (let rival = 0; rival < RIVALS; rival++) {
        features[group * RIVALS + rival] = rootOf(soft[rival], knee)
        features[(groups + group) * RIVALS + rival] = rootOf(hard[rival], 1)
      }
    }
  }
}
