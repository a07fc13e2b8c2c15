import type { Command } from 'commander'
import type { Api } from '#shared/api/contract'
import type { Experiment } from '#shared/experiment/schema'
import { answer, tell, withService } from '../session'

/** Whoever runs an experiment from a terminal runs its code, as with any script. */
export async function trusting(api: Api, experiments: readonly Experiment[]): Promise<Api> {
  for (const path of new Set(experiments.flatMap(({ code }) => code ?? []))) {
    const { sha256, isTrusted } = await api.readCode({ path })
    if (!isTrusted) tell(`Running the code in ${path}.`)
    await api.trustCode({ sha256 })
  }
  return api
}

export function addCodeCommands(program: Command): void {
  program
    .command('code <id>')
    .description("print a run's copy of its own code")
    .action((id: string, _: unknown, command: Command) =>
      withService(async (api) =>
        answer(command, await api.readCode({ id }), ({ text }) => text.replaceAll('\t', '  ')),
      ),
    )

  program
    .command('trust <id>')
    .description('allow the code of an unpacked run to run here; read it first, with "code"')
    .action((id: string, _: unknown, command: Command) =>
      withService(async (api) => {
        const { name, sha256 } = await api.readCode({ id })
        await api.trustCode({ sha256 })
        answer(command, { name, sha256 }, () => `${name} may now run in this workspace.`)
      }),
    )
}
