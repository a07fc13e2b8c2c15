import { join } from 'node:path'
import type { Command } from 'commander'
import type { Parsed } from '#shared/api/contract'
import { mapValues } from '#shared/arrays'
import { formatCount, formatScore } from '#shared/format'
import { answer, numberOrText, OVERWRITE_HELP, withService } from '../session'
import { checkpointsText, columns } from '../text'

const FOLD_HELP = 'the fold, counting from 0'

type ProbeOptions = Pick<Parsed<'probeLayer'>, 'sample' | 'fold'> & { out: string; overwrite?: boolean }

const probe = (
  id: string,
  layer: string,
  { sample, fold, out, overwrite }: ProbeOptions,
  command: Command,
): Promise<void> =>
  withService(async (api, service) => {
    const { step, loss, output, gradient } = await api.probeLayer({ id, layer, sample, fold })
    const files = mapValues({ output, gradient }, (_, what) =>
      service.outputFile(join(out, `${id}-fold${fold}-sample${sample}-${layer}-${what}.npy`), overwrite),
    )
    await files.output.save(Buffer.from(output.npy, 'base64'))
    await files.gradient.save(Buffer.from(gradient.npy, 'base64'))
    const paths = mapValues(files, ({ path }) => path)
    answer(
      command,
      { step, loss, shape: output.shape, ...paths },
      () => `With the weights of step ${step}, the loss is ${formatScore(loss)}.\n${paths.output}\n${paths.gradient}`,
    )
  })

export function addCheckpointCommands(program: Command): void {
  program
    .command('checkpoints <id>')
    .description("list a run's checkpoints")
    .action((id: string, _: unknown, command: Command) =>
      withService(async (api) => answer(command, await api.listCheckpoints({ id }), checkpointsText)),
    )

  program
    .command('pin <id> <checkpoint>')
    .description('keep a checkpoint (step-N, best, last or an index) when older ones are deleted')
    .option('--fold <index>', FOLD_HELP, numberOrText, 0)
    .option('--undo', 'unpin it, so that it may be deleted again')
    .action((id: string, name: string, { fold, undo }: { fold: number; undo?: boolean }, command: Command) =>
      withService(async (api) => {
        const pinned = await api.pinCheckpoint({ id, fold, checkpoint: numberOrText(name), isPinned: !undo })
        answer(command, pinned, () => checkpointsText([pinned]))
      }),
    )

  program
    .command('layers <id>')
    .description("list the layers of a run's model")
    .action((id: string, _: unknown, command: Command) =>
      withService(async (api) =>
        answer(command, await api.readLayers({ id }), (layers) =>
          columns([
            ['Layer', 'Op', 'Output', 'Parameters'],
            ...layers.map(({ name, op, shape, parameters }) => [name, op, shape.join(' x '), formatCount(parameters)]),
          ]),
        ),
      ),
    )

  program
    .command('probe <id> <layer>')
    .description("save a layer's output for one sample, and the gradient of the loss with respect to it, as .npy")
    .option('--sample <index>', 'the sample, counting from 0', numberOrText, 0)
    .option('--fold <index>', FOLD_HELP, numberOrText, 0)
    .option('--out <folder>', 'where to save them', '.')
    .option('--overwrite', OVERWRITE_HELP)
    .action(probe)
}
