// Files of named arrays: .npz, MAT and HDF5. Each may be a dataset, one sample, a set of trials or a recording.
import { InputError } from '#shared/errors'
import { hasExtension, type FileSample, type Format, type SampleContext, type Trial } from '../format'
import { noFindings, type Findings, type RawSample, type Source } from '../reader'
import { catalogue } from './choosing/catalogue'
import { holdsSignals, isLonePath, waysOf, withContents, type Container } from './looking'
import { recordingOf } from './recording'
import { readSamples, type Membership } from './samples'

const MOST_NOTES = 6

function* samplesOf(
  container: Container,
  path: string,
  source: Source,
  findings: Findings,
  member?: Membership,
): Generator<RawSample> {
  const tree = container.open(path, source.scratch)
  try {
    yield* readSamples({ path, nodes: catalogue(tree.root), isNumpy: container.isNumpy }, source, findings, member)
  } finally {
    tree.close()
  }
}

/** What every file would say again is said once. */
function merge(own: Findings, { findings, notes, given }: SampleContext): void {
  for (const note of own.notes) if (notes.size < MOST_NOTES) notes.add(note)
  findings.warnings.push(...own.warnings.filter(({ code }) => !findings.warnings.some((other) => other.code === code)))
  const overruled = [given.label !== null && 'label', given.group !== null && 'subject']
  const isNew = ({ name, role }: Findings['roles'][number]): boolean =>
    !overruled.includes(role) &&
    !findings.roles.some((other) => other.name === name || (role === 'signal' && other.role === role))
  findings.roles.push(...own.roles.filter(isNew))
  if (given.label === null) findings.labelNames ??= own.labelNames
}

function* trialsOf(container: Container, path: string, context: SampleContext): Generator<Trial> {
  const own = noFindings()
  let isFirst = true
  for (const sample of samplesOf(container, path, context.source, own, {
    given: context.given,
    shared: context.findings,
  })) {
    if (isFirst) merge(own, context)
    isFirst = false
    yield sample
  }
}

function sampleOf(container: Container, path: string, context: SampleContext): FileSample {
  const [{ values, channels, image, rate, label, group }, another] = trialsOf(container, path, context)
  if (another as Trial | undefined) {
    throw new InputError(`${path}: it holds several samples. Name its axes in data.axes.`)
  }
  return { values, channels, image, rate, label, group }
}

export function containerFormat(
  container: Container,
  own: Pick<Format, 'name' | 'extensions' | 'standsAlone'>,
): Format {
  const read: Format['read'] = (source, findings) => {
    // Naming the format says that it chooses channels itself.
    if (source.pick) findings.format = own.name
    return samplesOf(container, source.path, source, findings)
  }
  const openRecording: Format['openRecording'] = (path, source) =>
    withContents(container, path, source.scratch, (contents) => recordingOf(contents, source))
  const readTrials: Format['readTrials'] = (path, context) => trialsOf(container, path, context)
  const readSample: Format['readSample'] = (path, context) => sampleOf(container, path, context)

  const format: Format = {
    ...own,
    family: 'arrays',
    settings: ['array', 'axes', 'label', 'group', 'pick', 'window'],
    read,
    // A lone file is not looked into, since that could mean unpacking it twice.
    recognise({ path, isFolder, source }) {
      const isOwn = !isFolder && hasExtension(path, own.extensions)
      const isSignals = isOwn && (!container.mayHoldVolumes || holdsSignals(path, source))
      return isSignals && source.window === undefined ? { files: [path] } : undefined
    },
    narrow(path, source) {
      const ways =
        source.window !== undefined && isLonePath(path, source) ? 'recording' : waysOf(container, path, source)
      if (ways === undefined) return undefined
      if (ways === 'recording') return { ...format, openRecording, readTrials }
      if (ways === 'trials') return { ...format, readTrials }
      return { ...format, openRecording, readSample, ...(ways === 'labelled sample' && { hasLabels: true }) }
    },
  }
  return format
}
