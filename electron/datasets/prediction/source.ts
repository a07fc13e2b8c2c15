// New data is read with the options of the training data, unless others are given.
import { READ_OPTION_NAMES, type DataSource } from '#shared/experiment/schema'
import type { Target } from '#shared/runs/export'
import { holdsSamplesOnly } from '../formats'
import type { Source } from '../formats/reader'
import { knowledgeOf } from './labels'

/** Those that are about one file. `likeTraining` tries the ones that another file may share. */
const OWN_OPTIONS = ['header', 'annotations', 'subject', 'length', 'layout', 'array', 'axes', 'sheet', 'files']
const OF_RECORDINGS = ['window', 'stride', 'offset', 'pick']

export function sourceFor(
  asked: DataSource,
  { classes, input, data, settings }: Target,
  targetNames: readonly string[],
): Omit<Source, 'scratch'> {
  // Arrays and the like are windows already, whatever the model was trained on.
  const own = [...OWN_OPTIONS, ...(holdsSamplesOnly(asked.path) ? OF_RECORDINGS : [])]
  const inherited = READ_OPTION_NAMES.map(
    (name) => [name, asked[name] ?? (own.includes(name) ? undefined : settings.data[name])] as const,
  )
  const options = Object.fromEntries(inherited) as Partial<DataSource>
  const source = {
    ...options,
    path: asked.path,
    like: data.conventions,
    // A model of 0.1.0 learnt from every column that its names left.
    literal: asked.literal ?? settings.data.literal ?? !data.conventions,
    forModel: {
      ...input,
      classes,
      columns: data.columns,
      given: READ_OPTION_NAMES.filter((name) => asked[name] !== undefined),
      knows: knowledgeOf(classes, targetNames, options, data.conventions?.setSeparators),
    },
  }
  const isRecording = source.window !== undefined
  return {
    ...source,
    ...((asked.lengths ?? input.lengthRule) && { lengths: asked.lengths ?? input.lengthRule, length: input.length }),
    ...(isRecording && {
      rate: source.rate ?? input.samplingRate ?? undefined,
      pick:
        source.pick ?? (input.areChannelsNamed && settings.data.window !== undefined ? input.channelOrder : undefined),
      filter: input.recordingFilter,
    }),
  }
}
