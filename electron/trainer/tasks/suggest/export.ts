// Exports the encoder and one step of the decoder, loads them back, and checks them against the trained model.
import { mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { keysOf, mapValues, range } from '#shared/arrays'
import { USUAL_TEXT } from '#shared/experiment/text'
import { randomFor } from '#shared/random'
import { EXPORT_FILES, MANIFEST_VERSION, type ExportJob, type Manifest } from '#shared/runs/export'
import { END_OF_TURN, STEPS, type StepName } from '#shared/samples/conversations'
import { suggestReport } from '#shared/tasks/suggest/report'
import { sha256Of, writeWhole } from '../../../files/disk'
import { trace as traceOf } from '../../engine/ir'
import { modelCard } from '../../export/card'
import { checkSize, differenceOf, passed, tensorOf } from '../../export/checks'
import { formats } from '../../export/formats'
import { freezeOne } from '../../export/freeze'
import { beamSearch, startAfter, type Stepper } from './search'
import { generatingSnippets } from './snippets'
import { openMember, openSteps } from './speaker'

const BATCH_SIZES = [1, 3]
const CHECKED_TOKENS = 12
const TURN_WORDS = 4

/** Every output along random turns. */
async function walk(stepper: Stepper, rows: number, words: number): Promise<Float32Array[]> {
  const random = randomFor('export')
  const all: Float32Array[] = []
  let state: Float32Array = new Float32Array(rows * stepper.width)
  for (const name of keysOf(STEPS)) {
    for (const step of range(CHECKED_TOKENS + 1)) {
      const tokens = new Float32Array(rows).map(() =>
        step % TURN_WORDS === 0 ? END_OF_TURN : Math.floor(random.uniform() * words),
      )
      const [next, other] = await stepper.step(name, tokens, state)
      all.push(next, other)
      state = name === 'encoder' && step === CHECKED_TOKENS ? other : next
    }
  }
  return all
}

export async function exportSteps({ format, folder, members: [member], facts }: ExportJob): Promise<Manifest> {
  const { vocabulary, trace, weights, stepper } = await openMember(member)
  checkSize(trace, 1)
  const frozen = mapValues<StepName, { outputs: readonly string[] }, ReturnType<typeof traceOf>>(STEPS, ({ outputs }) =>
    traceOf(freezeOne(Object.fromEntries(outputs.map((name) => [name, trace.outputs[name]])), weights)),
  )
  const files: Record<string, string | Uint8Array> = { [EXPORT_FILES.vocabulary]: JSON.stringify(vocabulary) }
  for (const name of keysOf(frozen)) {
    for (const [file, content] of Object.entries(formats[format].encode(frozen[name]))) {
      files[`${name}/${file}`] = content
    }
  }
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeWhole(join(folder, name), [content])
  }

  const loaded = await openSteps({ folder, format, native: member.job.native }, stepper.width)
  const expected: Float32Array[] = []
  const differences: number[] = []
  for (const rows of BATCH_SIZES) {
    const ours = await walk(stepper, rows, vocabulary.length)
    const theirs = await walk(loaded, rows, vocabulary.length)
    expected.push(...ours)
    differences.push(...ours.map((values, index) => differenceOf(values, theirs[index])))
  }
  const check = passed(expected, {
    runtime: loaded.runtime,
    samples: expected.length / 2,
    batchSizes: BATCH_SIZES,
    largestDifference: Math.max(...differences),
  })

  const steps = mapValues(frozen, ({ inputs, outputs }, name) => ({
    inputs: [STEPS[name].token, STEPS[name].state].map((own) =>
      tensorOf(own, inputs.find(({ attributes }) => attributes.name === own)?.shape.slice(1) ?? []),
    ),
    outputs: Object.entries(outputs).map(([own, { shape }]) => tensorOf(own, shape.slice(1))),
  }))
  const manifest: Manifest = {
    ...{ foldwiseExport: MANIFEST_VERSION, format, createdAt: new Date().toISOString(), ...facts, steps, check },
    input: { ...steps.decoder.inputs[0], ...facts.input },
    output: steps.decoder.outputs[1],
    moreOutputs: [steps.decoder.outputs[0]],
    preprocessing: { inside: [], outside: suggestReport.stepsOutside(facts) },
    files: mapValues(files, (content) => sha256Of([content])),
  }
  // The model's own first turn, since real ones are somebody's words.
  const most = facts.settings.text?.maxWords ?? USUAL_TEXT.maxWords
  const greedy = async (turns: number[][]): Promise<number[]> =>
    (await beamSearch(stepper, await startAfter(stepper, turns), 1, most))[0].tokens
  const first = await greedy([])
  const [turn, answer] = [first, await greedy([first])].map((tokens) => tokens.map((token) => vocabulary[token]))
  writeWhole(join(folder, EXPORT_FILES.examples), [JSON.stringify({ synthetic: true, turns: [turn], answer })])
  writeWhole(join(folder, EXPORT_FILES.card), [
    modelCard(manifest, generatingSnippets(formats[format].snippets, stepper.width, most)),
  ])
  writeWhole(join(folder, EXPORT_FILES.manifest), [JSON.stringify(manifest, null, 2), '\n'])
  return manifest
}
