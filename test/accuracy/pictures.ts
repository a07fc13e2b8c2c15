// Folders of pictures, with no setting but the path.
import { join } from 'node:path'
import { commandLine } from '../support/cli'
import { DATA } from '../support/setting'
import { report } from '../support/targets'

const LEAST_ACCURACY = 0.65

async function cifar() {
  const { summary, settings } = await commandLine().train({ data: { path: join(DATA, 'cifar') } })
  const { mean } = summary.accuracy
  report(
    `400 CIFAR pictures in 4 classes, by ${settings.model.name}`,
    mean.toFixed(3),
    `${LEAST_ACCURACY} or more, where chance is 0.25`,
    mean >= LEAST_ACCURACY,
  )
}

export const pictureChecks = { cifar }
