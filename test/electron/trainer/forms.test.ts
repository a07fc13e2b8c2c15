// A resumed run is told of an upgrade by the version of its forms, so that must change whenever they do.
import { expect, test, vi } from 'vitest'
import { sha256Of } from '#electron/files/disk'
import { buildProgram as buildGraph } from '#electron/trainer/engine/graph/program'
import { buildProgram } from '#electron/trainer/engine/webgpu/program'
import { State } from '#electron/trainer/engine/webgpu/state'
import { updateRuleFor } from '#electron/trainer/nn/optimizers'
import { syntheticFamily } from '#electron/trainer/self-test'
import { FAMILIES } from '#shared/api/self-test'
import { FORMS } from '#shared/experiment/machine'

const MODELS = ['fcn', 'eegnet', 'lstm', 'squeezenet', 'unet3d', 'hred']
const rule = updateRuleFor({ optimizer: 'adam' })
const ADVICE = 'If the last bits of a step may have changed, raise its number in FORMS. Then put the new values here.'

const fingerprintOf = (describe) =>
  sha256Of(MODELS.map((name) => JSON.stringify(describe(syntheticFamily(name), FAMILIES[name].batch)))).slice(0, 12)

test("TensorFlow's tuned steps are those of their version", () => {
  const prints = ['0', '1'].map((hasCompiledOps) => {
    vi.stubEnv('FOLDWISE_COMPILED_OPS', hasCompiledOps)
    return fingerprintOf(({ trace }, batch) => buildGraph(trace, rule, { tunedFor: batch }).nodes.map(({ op }) => op))
  })
  vi.unstubAllEnvs()
  expect({ version: FORMS.tensorflow, prints }, ADVICE).toEqual({
    version: 1,
    prints: ['233f0e0a1c96', 'bc5fdd4917f5'],
  })
})

test("WebGPU's steps are those of their version", () => {
  const print = fingerprintOf(({ trace, batchOf }, batch) => {
    let buffers = 0
    const constant = (_, { length }) => ({ buffer: ++buffers, offset: 0, size: length })
    const model = { trace, rule, constant, state: new State(trace, rule.optimizer, () => ++buffers) }
    const { dispatches } = buildProgram(model, 'step', batchOf(batch), [])
    return dispatches.map(({ code, parameters }) => [code.replace(/\s/g, ''), parameters])
  })
  expect({ version: FORMS.webgpu, print }, ADVICE).toEqual({ version: 1, print: 'c72a42b1bc5c' })
})
