// The GPU benchmark itself. It is bundled to stand alone, so that it can be carried to a machine that has only a GPU.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate as onceSent } from 'node:timers/promises'
import { openGpu } from '#electron/gpu/connect'
import { initialValues } from '#electron/trainer/engine/learner'
import { openLearner } from '#electron/trainer/engine/open'
import { WebGpuLearner } from '#electron/trainer/engine/webgpu/learner'
import { describeAdapter } from '#shared/api/adapters'
import { mapValues } from '#shared/arrays'
import { formatBytes, plural } from '#shared/format'
import { report } from '../../support/targets'
import { conversations, LR, WORKLOADS } from './workloads'

const HERE = import.meta.dirname
const SECONDS = Number(process.env.FOLDWISE_SECONDS ?? 3)
const PYTHON = process.env.FOLDWISE_CUDA_PYTHON ?? 'python3'
/** `cpu` tries this script's use of PyTorch on a machine without a card. */
const TORCH_DEVICE = process.env.FOLDWISE_TORCH_DEVICE ?? 'cuda'

const milliseconds = (seconds) => `${(1000 * seconds).toPrecision(seconds < 1 ? 3 : 4)} ms`
const note = (text) => console.log(`          ${text}`)

/** As the training loop does it, with the next batch made while a step is under way. */
async function timeSteps(learner, batchAt, seconds) {
  const began = performance.now()
  let steps = 0
  for (let batch = batchAt(0); steps === 0 || performance.now() - began < 1000 * seconds;) {
    const result = learner.step(batch, LR, ['loss'])
    await onceSent()
    batch = batchAt(++steps)
    if (!(await result).applied) throw new Error('A step was not finite.')
  }
  return { steps, seconds: (performance.now() - began) / 1000 / steps }
}

/** In a process of its own for each model, since TensorFlow reads its threads once. */
async function timeOnCpu(name, binding) {
  const [, { open, batch }] = WORKLOADS.find(([own]) => own === name)
  const { trace, rule, batchAt } = open()
  const choices = { runtime: { mode: 'graph', kernels: 'tuned' }, train: { batch } }
  const { learner } = await openLearner({ native: { binding } }, choices, trace, rule, initialValues(trace, [0]))
  await timeSteps(learner, batchAt, SECONDS / 3)
  console.log((await timeSteps(learner, batchAt, SECONDS)).seconds)
}

/** Each kind of kernel alone, as the last step had them. */
async function profile(gpu, labels, { submissions }) {
  const kinds = new Map()
  for (const own of submissions.flat()) {
    kinds.set(labels.get(own.shader), [...(kinds.get(labels.get(own.shader)) ?? []), own])
  }
  const repeats = gpu.adapter.isSoftware ? 1 : 20
  for (const [label, own] of kinds) {
    await gpu.load({ buffers: [], shaders: [], program: { id: 0, submissions: Array(repeats).fill(own) } })
    const run = () => gpu.run({ writes: [], program: 0, reads: [{ ...own[0].regions[0], size: 1 }] })
    await run()
    const began = performance.now()
    await run()
    note(`  ${label}: ${own.length} in ${milliseconds((performance.now() - began) / 1000 / repeats)}`)
  }
}

async function timeOnGpu(workload) {
  const { trace, rule, flops, batchAt } = workload.open()
  const gpu = await openGpu('any')
  const labels = new Map()
  let last
  function load(loading) {
    for (const { id, label } of loading.shaders) labels.set(id, label)
    last = loading.program ?? last
    return gpu.load(loading)
  }
  const learner = await WebGpuLearner.open({ ...gpu, load }, trace, rule, initialValues(trace, [0]))
  const first = await timeSteps(learner, batchAt, 0)
  if (!gpu.adapter.isSoftware) await timeSteps(learner, batchAt, SECONDS / 3)
  const { traffic } = learner.session
  const before = { ...traffic }
  const { steps, seconds } = await timeSteps(learner, batchAt, SECONDS)
  const each = mapValues(traffic, (count, name) => Math.round((count - before[name]) / steps))

  console.log(
    `\n${workload.title}: ${milliseconds(seconds)}${flops ? `, ${(flops / seconds / 1e9).toFixed(0)} GFLOP/s` : ''}`,
  )
  note(`a step: ${each.dispatches} dispatches in ${plural(each.submissions, 'submission')}, ${each.readbacks} readback`)
  note(
    `bytes: ${formatBytes(each.bytesSent)} sent, ${formatBytes(each.bytesRead)} read back, ${formatBytes(each.bytesBound)} moved on the GPU, ${formatBytes(learner.session.bytesHeld)} held`,
  )
  note(`the first step, which compiles ${labels.size} shaders: ${first.seconds.toFixed(1)} s`)
  if (process.env.FOLDWISE_PROFILE) await profile(gpu, labels, last)
  gpu.close()
  return seconds
}

const python = (...args) =>
  execFileSync(PYTHON, ['-B', ...args], { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] })

function hasTorch() {
  try {
    python('-c', `import torch; torch.ones(1, device='${TORCH_DEVICE}')`)
    return true
  } catch {
    return false
  }
}

/** In whichever of its variants it is quickest. */
function timeInTorch({ job, variants }, path) {
  const common = { ...job, path, lr: LR, device: TORCH_DEVICE, threads: 2, warmUp: 10, seconds: SECONDS }
  const script = join(HERE, 'bench', 'torch_step.py')
  try {
    return Math.min(...variants.map((own) => JSON.parse(python(script, JSON.stringify({ ...common, ...own }))).seconds))
  } catch (error) {
    return void note(
      `PyTorch failed: ${String(error.stderr ?? error)
        .trim()
        .split('\n')
        .at(-1)}`,
    )
  }
}

function compare(what, ours, theirs, target) {
  const measured = `${milliseconds(theirs)}; WebGPU is ${(theirs / ours).toPrecision(2)} times as fast`
  if (target) report(`  ${what}`, measured, `${target} or more`, theirs / ours >= target)
  else note(`${what}: ${measured}`)
}

async function main() {
  const first = await openGpu('any')
  first.close()
  const { isSoftware } = first.adapter
  console.log(
    `WebGPU on ${describeAdapter(first.adapter)}${isSoftware ? '. Its times say nothing of a GPU, so no target applies.' : ''}`,
  )
  const cpu = existsSync(join(HERE, 'cpu.json')) ? JSON.parse(readFileSync(join(HERE, 'cpu.json'), 'utf8')) : undefined
  const withTorch = hasTorch()
  if (!withTorch) console.log('There is no PyTorch with CUDA to compare with. FOLDWISE_CUDA_PYTHON names its Python.')
  const folder = mkdtempSync(join(tmpdir(), 'foldwise-bench-'))
  const path = join(folder, 'synthetic.ses')
  writeFileSync(
    path,
    conversations()
      .map((turns) => `${turns.map((turn) => turn.join(' ')).join('\t')}\n`)
      .join(''),
  )
  for (const [name, workload] of WORKLOADS) {
    const seconds = await timeOnGpu(workload)
    const kind = isSoftware ? undefined : workload.kind
    if (cpu?.seconds[name]) {
      compare(`our CPU path, on ${cpu.machine}`, seconds, cpu.seconds[name], { convolutional: 10 }[kind])
    }
    const theirs = withTorch && timeInTorch(workload, path)
    if (theirs) compare(`eager PyTorch on ${TORCH_DEVICE}`, seconds, theirs, { convolutional: 0.3, small: 1 }[kind])
  }
  rmSync(folder, { recursive: true })
}

await (process.argv[2] === 'cpu' ? timeOnCpu(...process.argv.slice(3)) : main())
// Dawn would keep the process alive.
process.exit()
