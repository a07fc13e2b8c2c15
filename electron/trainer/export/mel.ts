// The log-mel spectrum as nodes of the exported graph.
import { melFilters, melWindow } from '../../datasets/dsp/mel'
import type { StepOf } from '../../datasets/signals/preprocess'
import { clip, divide, log, mean, multiply, plus, sqrt, square, subtract } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { add, reshape, transpose } from '../engine/ops'
import { alongRows, powers, rowsOf, type Kernels } from './rows'

/** Products of multiples of 1/64 add up in float32 without rounding, to 4,096. */
const GRID = 2 ** -6
/** Adding this, in float32, rounds to the grid. */
const ROUNDER = 1.5 * 2 ** 23 * GRID

const SDS = { least: 1e-12, most: 3e38 }

/** The op zScore goes by the largest value, which leaves an offset of a millionth. The lowest band would show that. */
export function zScoreForMel(x: Node): Node {
  const rough = mean(x)
  const centred = subtract(x, plus(rough, mean(subtract(x, rough))))
  return divide(centred, clip(sqrt(mean(square(centred))), SDS.least, SDS.most))
}

/** The clip keeps a runtime from cancelling the two constants. */
const onGrid = (x: Node): Node => subtract(clip(plus(x, ROUNDER), 0, 2 * ROUNDER), ROUNDER)

/**
 * A weak band beside a strong tone is what little is left of a large sum, and float32 would bury it in rounding. So the
 * signal and the waves each have a coarse part, whose sums are exact, and a rest too small for its rounding to matter.
 */
function fourier(x: Node, { size, hop }: StepOf<'mel'>, bins: number, kernels: Kernels): Node {
  const window = melWindow(size)
  function waveAt(index: number): number {
    const point = Math.floor(index / (2 * bins))
    const part = index % (2 * bins)
    return window[point] * (part < bins ? Math.cos : Math.sin)((2 * Math.PI * point * (part % bins)) / size)
  }
  const coarseAt = (index: number): number => GRID * Math.round(waveAt(index) / GRID)
  const shape = [1, size, 1, 2 * bins]
  const coarse = kernels('coarse waves', shape, coarseAt)
  const fine = kernels('fine waves', shape, (index) => waveAt(index) - coarseAt(index))
  const framed = (signal: Node, waves: Node): Node => alongRows(rowsOf(signal), waves, hop, [size / 2, size / 2])
  const rounded = onGrid(x)
  return add(framed(rounded, coarse), add(framed(subtract(x, rounded), coarse), framed(x, fine)))
}

export function mel(x: Node, step: StepOf<'mel'>, kernels: Kernels): Node {
  const { bands, floor, isImage } = step
  const filters = melFilters(step)
  const bins = Math.max(...filters.map(({ first, weights }) => first + weights.length))
  const bank = kernels('mel filters', [1, 1, bins, bands], (index) => {
    const { first, weights } = filters[index % bands]
    return weights[Math.floor(index / bands) - first] ?? 0
  })
  const found = alongRows(powers(fourier(x, step, bins, kernels)), bank)
  const pictures = transpose(multiply(log(plus(found, floor)), Math.LOG10E), [0, 1, 3, 2])
  return isImage ? pictures : reshape(pictures, [x.shape[1] * bands, pictures.shape[3]])
}
