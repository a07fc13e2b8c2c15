// The machine as a terminal shows it.
import { describeAdapter, TRIAL_COLUMNS, trialCells, type AdapterReport } from '#shared/api/adapters'
import { describeCard, describeKernels, type SystemReport } from '#shared/api/system'
import { formatBytes, plural } from '#shared/format'
import { describeVersions } from '#shared/runs/describe'
import { columns, paragraphs, warningLines } from './text'

export function systemText(system: SystemReport & { webgpu?: AdapterReport }): string {
  const { versions, platform, cpu, tensorflow, gpu, webgpu, slurm, workspace } = system
  const used = workspace.runBytes + workspace.datasetBytes + workspace.databaseBytes
  const rows = [
    ['Versions', `${describeVersions(versions)}, on ${platform}`],
    ['CPU', `${cpu.model}, ${plural(cpu.cores, 'core')}, ${formatBytes(cpu.memoryBytes)} of memory`],
    ['Kernels', describeKernels(cpu)],
    [
      'TensorFlow',
      tensorflow.version
        ? `${tensorflow.version}, native, in ${tensorflow.folder}; tried in ${tensorflow.checkedIn.join(' and ')}`
        : 'not native; the JavaScript back end is used',
    ],
    ...tensorflow.attempts.map(({ source, ok, detail }) => ['', `${ok ? 'Used' : 'Not used'}: ${source}: ${detail}`]),
    ['CUDA', `${gpu.inUse ? 'In use' : 'Not in use'}. ${gpu.explanation}`],
    ...gpu.cards.map((card) => ['', `${card.index}: ${describeCard(card)}`]),
    ...(webgpu ? [['WebGPU', webgpu.explanation], ...webgpu.adapters.map((own) => ['', describeAdapter(own)])] : []),
    ...(slurm ? [['Slurm', `partitions ${slurm.partitions.join(', ')}`]] : []),
    ['Workspace', `${workspace.path}: ${formatBytes(used)} used, ${formatBytes(workspace.freeBytes)} free`],
  ]
  const trials = webgpu?.trials.length ? columns([TRIAL_COLUMNS, ...webgpu.trials.map(trialCells)]) : null
  return paragraphs(columns(rows), trials, warningLines([], tensorflow.notice))
}
