import { existsSync, readFileSync } from 'node:fs'
import { writeWhole } from '../../../../files/disk'
import { hasReachedEnd, type Hook } from '../loop'

const EVEN_PREVIEWS = 10
const FEWEST_STEPS = 25

/** Keeps what `draw` gives, with its step, in a JSON list: often at first, then at each tenth of the way. */
export function keepPreviews(path: string, totalSteps: number, draw: (step: number) => object | Promise<object>): Hook {
  const every = Math.max(FEWEST_STEPS, Math.ceil(totalSteps / EVEN_PREVIEWS))
  let previews: { step: number }[] = []
  async function keep(step: number): Promise<void> {
    previews = [...previews.filter((preview) => preview.step < step), { step, ...(await draw(step)) }]
    writeWhole(path, [JSON.stringify(previews)])
  }
  return {
    beforeTraining(step) {
      if (step > 0 && existsSync(path)) previews = JSON.parse(readFileSync(path, 'utf8')) as typeof previews
    },
    afterStep: ({ number }) =>
      number % every === 0 || (number < every && Number.isInteger(Math.log2(number) / 2)) ? keep(number) : undefined,
    afterTraining: (ending) => (hasReachedEnd(ending) ? keep(ending.steps) : undefined),
  }
}
