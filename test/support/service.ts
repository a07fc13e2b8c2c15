// A service in the test's own process, with real trainer processes that the test can see.
import { chmodSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { childLauncher } from '#electron/process/child-launcher'
import { hostWith } from '#electron/service/host'
import { openService } from '#electron/service/service'
import { clientFor } from '#shared/api/transport'
import { isActive } from '#shared/runs/run'
import { BUILT, scratch, until } from './setting'

/** `meddle` may change each launch, for instance to tamper with its messages. */
export function testService({
  home = scratch(),
  env = {},
  meddle = (launch) => launch,
  launcher: start = childLauncher(BUILT),
  hasWorkers = false,
} = {}) {
  const launches = []
  const launcher = (launch) => {
    const worker = start(meddle(launch))
    launches.push({ ...launch, worker })
    return worker
  }
  const service = openService(
    {
      ...hostWith(launcher, { ...process.env, FOLDWISE_HOME: home, CUDA_VISIBLE_DEVICES: '', ...env }),
      built: BUILT,
      cores: 2,
      // No test may reach for TensorFlow's own downloads.
      archives: [],
    },
    { hasWorkers },
  )
  onTestFinished(service.close)
  const api = clientFor(service.call)
  const when = (id, holds) => until(`run ${id}`, () => api.readRun({ id }).then((run) => holds(run) && run))
  const ended = (id) => when(id, ({ status }) => !isActive(status))
  return {
    service,
    api,
    home,
    launches,
    when,
    ended,
    train: async (experiment) => ended((await api.startRun(experiment)).id),
    trainers: () => launches.filter(({ title }) => title.startsWith('Foldwise trainer')),
  }
}

/** A folder for PATH, with shell scripts that stand in for programs. */
export function fakePrograms(scripts) {
  const folder = scratch()
  for (const [name, script] of Object.entries(scripts)) {
    writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`)
    chmodSync(join(folder, name), 0o755)
  }
  return folder
}

export const TWO_CARDS = {
  'nvidia-smi':
    'echo "0, GPU-aaaa, 24564, 1024, 37, Test card A"; echo "1, GPU-bbbb, [N/A], [N/A], [N/A], Test card B"',
}
