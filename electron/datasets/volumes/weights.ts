import { range } from '#shared/arrays'
import { casePath } from './cases'
import { storedVolume } from './stored'
import { truthOf, type Plan } from './targets'

const PLANES_A_VOLUME = 64

/** The commonest class gets 1, and an absent one 0. Deep volumes are counted in evenly spread planes. */
export function rarityWeights(folder: string, samples: readonly number[], plan: Plan): number[] {
  const counts = plan.classes.map(() => 0)
  for (const sample of samples) {
    const truth = truthOf(storedVolume(casePath(folder, 'mask', sample)), plan)
    const [depth, height, width] = truth.size
    const planes = Math.min(depth, PLANES_A_VOLUME)
    for (const plane of range(planes)) {
      for (const code of truth.read([Math.floor((plane * depth) / planes), 0, 0], [1, height, width])) {
        if (!Number.isNaN(code)) counts[code] += depth / planes
      }
    }
  }
  return counts.map((count) => (count > 0 ? Math.max(...counts) / count : 0))
}
