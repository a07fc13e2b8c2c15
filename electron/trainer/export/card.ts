// An export's README.md.
import { describeShape, formatSpread, listSome, plural } from '#shared/format'
import { markdownText } from '#shared/report/formats'
import {
  describeCheck,
  describePreprocessing,
  EXPORT_FILES,
  EXPORT_FORMATS,
  type Manifest,
  type TensorInfo,
} from '#shared/runs/export'
import { marked } from '#shared/samples/leaks'
import { formatChance } from '#shared/scores/chance'
import { describeDecision } from '#shared/scores/decision'
import { METRIC_NAMES, METRICS } from '#shared/scores/metrics'
import { describeUnitScores, leadOf } from '#shared/scores/unit-scores'
import { reportOf } from '#shared/tasks/reports'
import type { Format } from './format'
import { formats } from './formats'

const fenced = (language: string, code: string): string => `\`\`\`${language}\n${code}\n\`\`\``

const shapeOf = ({ shape }: TensorInfo): string => `[${shape.map((size) => size ?? 'batch').join(', ')}]`

function describeSteps(steps: NonNullable<Manifest['steps']>, preparation: string): string {
  const listed = (tensors: readonly TensorInfo[]): string =>
    tensors.map((own) => `\`${own.name}\` \`${shapeOf(own)}\``).join(' and ')
  return [
    `There are two models, and each takes one token at a time, as a float32. Token 1 ends a turn, and 2 a conversation. ${preparation}`,
    '',
    ...Object.entries(steps).map(
      ([name, { inputs, outputs }]) => `- \`${name}/\`: from ${listed(inputs)} to ${listed(outputs)}.`,
    ),
    '',
    "Give the encoder a state of zeros, a 1, and then each turn's tokens and a 1. Start the decoder with the last `decoderStart` and a 1.",
  ].join('\n')
}

function describeRate({ image, patch, samplingRate }: Manifest['input']): string {
  if (image || patch) return 'with the channels first'
  return samplingRate === null
    ? 'at the sampling rate of the training data, which was not recorded'
    : `sampled at ${samplingRate} Hz`
}

export function modelCard(manifest: Manifest, code: Record<keyof Format['snippets'], string>): string {
  const { python, javascript } = formats[manifest.format].snippets
  const { name, format, model, input, output, score, data, preprocessing, check, run, foldwise, settings } = manifest
  const rate = describeRate(input)
  const order = input.areChannelsNamed ? listSome(input.channelOrder, 64) : 'those of the training data'
  const from = data.groups > 0 ? ` from ${plural(data.groups, 'group')}` : ', subjects unknown'
  const meanings = reportOf(settings).meanings(manifest)
  const decision = manifest.decision && describeDecision(manifest.decision)
  const scores = METRIC_NAMES.flatMap((metric) =>
    score.summary[metric]
      ? `| ${METRICS[metric].title} | ${marked(formatSpread(score.summary[metric], metric), score)} | ${formatChance(score, metric)} |`
      : [],
  )
  const lead = leadOf(score)
  return `${[
    `# ${markdownText(name)}`,
    markdownText(
      `${model.description} The model is ${settings.model.name}${settings.model.members ? `, a blend of ${settings.model.members.join(', ')}` : ''}, trained on ${data.name} (${plural(data.samples, 'sample')}${from}) in run ${run}, and exported as ${EXPORT_FORMATS[format]} by Foldwise ${foldwise}.`,
    ),
    '## Input and output',
    manifest.steps
      ? describeSteps(manifest.steps, describePreprocessing(preprocessing))
      : [
          `- \`${input.name}\`: float32 \`${shapeOf(input)}\`, ${describeShape(input)}, ${rate}. ${describePreprocessing(preprocessing)}`,
          ...(input.channels > 1 ? [`- The channels, in order, are ${markdownText(order)}.`] : []),
          ...[output, ...manifest.moreOutputs].map(
            (own) => `- \`${own.name}\`: float32 \`${shapeOf(own)}\`, ${markdownText(meanings[own.name])}.`,
          ),
        ].join('\n'),
    ...(decision ? [markdownText(decision)] : []),
    '## Score',
    ...(scores.length > 0
      ? [['| Metric | Mean ± sd over folds | Chance |', '| :-- | --: | --: |', ...scores].join('\n')]
      : []),
    markdownText(score.measured),
    ...(lead ? [markdownText(marked(describeUnitScores(lead), score))] : []),
    ...score.warnings.map((warning) => `> ${markdownText(warning)}`),
    '## Use',
    `Run either snippet in this folder. \`${EXPORT_FILES.examples}\` has ${manifest.steps ? 'a turn that the model made up, and the answer' : `synthetic inputs and the \`${output.name}\``} to expect, and \`${EXPORT_FILES.manifest}\` has everything above, with the settings. ${describeCheck(check)}`,
    `Python, after \`${python.install}\`:`,
    fenced('python', code.python),
    `JavaScript, saved as a .mjs file, after \`${javascript.install}\`:`,
    fenced('js', code.javascript),
  ].join('\n\n')}\n`
}
