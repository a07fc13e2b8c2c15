import { rowOfSeries, SHAPELET, type Kernels } from '../kernels'
import { rowAt } from '../matrix'

/** Writes the window's points less their mean, and then its level, as a shapelet's row begins. */
export function readWindow(
  x: Float32Array,
  start: number,
  { dilation, floor, unit }: Record<'dilation' | 'floor' | 'unit', number>,
  into: Float32Array | Float64Array,
): void {
  let mean = 0
  let variance = 0
  for (let at = 0; at < SHAPELET.points; at++) mean += x[start + at * dilation] / unit / SHAPELET.points
  for (let at = 0; at < SHAPELET.points; at++) {
    variance += (x[start + at * dilation] / unit - mean) ** 2 / SHAPELET.points
  }
  const gain = floor > 0 ? 1 / Math.sqrt(variance + floor) : 1
  for (let at = 0; at < SHAPELET.points; at++) into[at] = (x[start + at * dilation] / unit - mean) * gain
  into[SHAPELET.level] = floor > 0 ? 0 : mean
}

/** The mean squared difference. */
export function distanceOf(window: Float64Array, shapelet: Float32Array): number {
  let squares = 0
  for (let at = 0; at < SHAPELET.points; at++) squares += (window[at] - shapelet[at]) ** 2
  return squares / SHAPELET.points + (window[SHAPELET.level] - shapelet[SHAPELET.level]) ** 2
}

export const shapelets: Kernels['shapelets'] = (job) => {
  const { series, table, channels, dilation, near, into } = job
  const count = table.length / SHAPELET.width
  const window = new Float64Array(SHAPELET.width)
  for (let sample = 0; sample < series.count; sample++) {
    const features = rowAt(into, sample)
    for (let index = 0; index < count; index++) {
      const shapelet = table.subarray(index * SHAPELET.width)
      const x = rowOfSeries(series, sample, channels[Math.floor(index / SHAPELET.squad)])
      let nearest = Infinity
      let matches = 0
      for (let start = 0; start + (SHAPELET.points - 1) * dilation < x.length; start++) {
        readWindow(x, start, job, window)
        const distance = distanceOf(window, shapelet)
        nearest = Math.min(nearest, distance)
        matches += Math.min(1, Math.max(0, (shapelet[SHAPELET.threshold] - distance) * shapelet[SHAPELET.slope] + 0.5))
      }
      features[index] = Math.sqrt(nearest + near)
      features[count + index] = matches
    }
  }
}
