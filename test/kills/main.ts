// `npm run kills`: the kill-and-resume test at length.
import { isDeepStrictEqual } from 'node:util'
import { killAndResume } from '../support/kills'
import { measure, report } from '../support/targets'

const KILLS = 100

async function kills() {
  const all = []
  let runs = 0
  let lost = 0
  for (; all.length < KILLS; runs++) {
    const model = runs % 3 === 2 ? 'fcn' : 'mlp'
    const { kills, run, found, expected } = await killAndResume(100 + runs, Math.min(10, KILLS - all.length), model)
    const isWhole =
      isDeepStrictEqual(found, expected) && !run.warnings.some(({ code }) => code === 'damaged-checkpoint')
    console.log(
      `        ${model}, seed ${100 + runs}: ${kills.length} kills, ${isWhole ? 'the same weights and curves' : 'DIFFERENT'}`,
    )
    all.push(...kills)
    lost += Number(!isWhole)
  }
  const owners = all.filter(({ victim }) => victim === 'owner')
  const saves = all.filter(({ isSaving }) => isSaving)
  report(
    `${all.length} kills, ${owners.length} of the owner and ${saves.length} in a save`,
    `${lost} of ${runs} runs lost`,
    'none',
    lost === 0,
  )
}

await measure({ kills })
