// Changes the TensorFlow in use. Whatever goes wrong, the one before stays.
import { InputError } from '#shared/errors'
import type { RuntimeChoice } from '#shared/api/system'
import { absolutePath, removeFile } from '../files/disk'
import { bundledTensorflow } from './bundled'
import { findCards, visibleCards } from './gpus'
import { circumstancesOf, firstThatWorks, type InstallOptions } from './install'
import { recordPath, writeNativeRecord } from './native'
import { sourcesFor, whyNoGpuBuild } from './sources'

/** `beforeCommit` may refuse at the last moment. */
export async function switchTensorflow(
  choice: RuntimeChoice,
  options: InstallOptions,
  beforeCommit: () => void,
): Promise<void> {
  const { cache, env } = options
  if (choice.to === 'cpu' && bundledTensorflow()) return removeFile(recordPath(cache))

  const obstacle = choice.to === 'gpu' && whyNoGpuBuild(options.platform)
  if (obstacle) throw new InputError(obstacle)
  const cards = await findCards(env)
  const card = choice.to === 'gpu' ? visibleCards(cards, env).at(0) : undefined
  if (choice.to === 'gpu' && !card) {
    throw new InputError('A GPU build needs an NVIDIA card with its driver, and nvidia-smi lists none within reach.')
  }
  const namedFolder = choice.to === 'folder' ? absolutePath(choice.folder) : null
  const all = sourcesFor(circumstancesOf(options, namedFolder, card !== undefined))
  const sources = namedFolder ? all.slice(0, 1) : all.filter(({ isCudaBuild }) => !card || isCudaBuild)
  const found = await firstThatWorks(sources, options, card?.id ?? null)
  if (!found.installed) {
    const causes = found.attempts.map(({ source, detail }) => `Not ${source}: ${detail}`)
    throw new InputError(['TensorFlow stays as it was.', ...causes].join('\n'))
  }
  beforeCommit()
  writeNativeRecord(cache, { ...found, namedFolder, hadDriver: cards.length > 0 })
}
