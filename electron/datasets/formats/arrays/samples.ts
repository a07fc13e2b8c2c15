// Reads the samples of an .npz, MAT or HDF5 file: alone, or as one of a dataset's many files.
import { sum } from '#shared/arrays'
import { listSome, quote } from '#shared/format'
import type { RoleName } from '#shared/samples/roles'
import { NeedsWindow } from '../../recordings/recording'
import type { SampleContext } from '../format'
import { mayLackLabels, type Findings, type RawSample, type Source } from '../reader'
import { labelsOf, sideArraysOf, type Part } from './beside'
import { USUAL_AXES } from './blocks'
import { parseAxes } from './choosing/axes'
import { classesOption, classScopesOf, type ClassScope } from './choosing/classes'
import { continuityOf } from './choosing/continuous'
import { chooseLabels } from './choosing/labels'
import { shortNameOf } from './choosing/names'
import { cellScopes, findWord, rateOf, scopeOf, type Scope } from './choosing/scope'
import { chooseSignals, describe, type Contents } from './choosing/signals'
import { cutsIn } from './lists'
import { channelPicker } from './picking'
import { describerFor } from './side-arrays'
import { hasCellsOfMany, holdsMany, spansOf, stackOf, type Stack } from './stack'

/** What is known of a file that is one of many. `shared` are the findings of the whole dataset. */
export interface Membership {
  given: SampleContext['given']
  shared: Findings
}

function refuseContinuous(scope: Scope, source: Source, member: Membership | undefined): void {
  const namesSamples = parseAxes(source.axes ?? '').includes('samples')
  const continuity = namesSamples ? undefined : continuityOf(scope)
  const isLabelled = member !== undefined && member.given.label !== null
  const isOneSample =
    continuity === 'bare' && (member ? isLabelled || mayLackLabels(source) : source.unlabelled && !rateOf(scope))
  if (!continuity || isOneSample) return
  const { signals } = scope
  throw new NeedsWindow(
    `${scope.path}: ${quote(signals.name)} (${describe(signals)}) looks like a continuous recording. Set data.window to the seconds that a sample should have. If it holds samples instead, set data.axes, as in samples,time.`,
  )
}

export function holdsOneSample(scope: Scope, { axes }: Pick<Source, 'axes'>): boolean {
  if (scope.signals.kind === 'cells') return false
  return axes === undefined ? !holdsMany(scope) : !parseAxes(axes).includes('samples')
}

function partsOf(whole: Scope, source: Source, member: Membership | undefined, known?: string): (Part & Stack)[] {
  const scopes = hasCellsOfMany(whole) ? cellScopes(whole) : [whole]
  const isNeeded = !mayLackLabels(source) && (member?.given.label ?? null) === null
  // A folder's files are first tried without labels, to see whether they have their own.
  const mayGoByShape = member !== undefined && !source.forModel && !holdsOneSample(scopes[0], source)
  const first = chooseLabels(scopes[0], source, { isNeeded, mayGoByShape, known })
  const label = first.map(({ name }) => name)
  return scopes.map((scope, place) => {
    const labels = place === 0 || first.length === 0 ? first : chooseLabels(scope, { label }, { isNeeded })
    const isOne = (member !== undefined || scope.signals.shape.length === 1) && holdsOneSample(scope, source)
    const hasList = labels.some(({ shape }) => shape.some((size) => size > 1))
    const many = source.forModel && !member ? 'either' : 'many'
    const holds = isOne && !hasList ? 'one' : many
    return { scope, labels, ...stackOf(scope, source, { labels, holds, mayGuess: !member && mayLackLabels(source) }) }
  })
}

/** The axes are those of the first class, whose shape may have told more than the others' do. */
function partsOfClasses(classes: readonly ClassScope[], source: Source): (Part & Stack)[] {
  let { axes } = source
  return classes.flatMap(({ label, count, ...whole }) =>
    (hasCellsOfMany(whole) ? cellScopes(whole) : [whole]).map((scope) => {
      const stack = stackOf(scope, { ...source, axes }, { labels: [], holds: 'many', mayGuess: false, count })
      if (scope.signals.kind === 'numbers') axes ??= stack.axes.filter((axis) => axis !== 'spare').join()
      const names = new Array<string>(stack.count).fill(label.read()[0])
      return { scope, labels: [{ ...label, shape: [stack.count], read: () => names }], ...stack }
    }),
  )
}

function noteArrays({ scope, labels }: Part, index: string | undefined, findings: Findings): void {
  const { signals } = scope
  const used = [
    [signals.name, 'signals'],
    ...labels.map(({ name }) => [name, 'labels']),
    ...(index ? [[index, 'index']] : []),
  ]
  findings.notes.push(`From the arrays ${used.map(([name, role]) => `${quote(name)} (${role})`).join(', ')}.`)
}

function noteAxes({ scope, axes, isGuessed }: Part & Stack, findings: Findings): void {
  const { signals } = scope
  const order = axes.filter((axis) => axis !== 'spare').join(', ')
  const subject = `${signals.kind === 'cells' ? 'Each cell of ' : ''}${quote(signals.name)}`
  if (isGuessed) {
    const message = `Nothing shows which axis is the samples, so ${subject} ${describe(signals)} is read as ${order}. If that is wrong, set data.axes.`
    findings.warnings.push({ code: 'axes-guessed', message })
  } else if (!scope.isNumpy || axes.join() !== USUAL_AXES[axes.length]?.join()) {
    findings.notes.push(`${subject} is read as ${order}.`)
  }
}

export function* readSamples(
  contents: Contents,
  source: Source,
  findings: Findings,
  member?: Membership,
): Generator<RawSample> {
  const { path } = contents
  const shared = member?.shared ?? findings
  const knownAs = (role: RoleName): string | undefined =>
    [...shared.roles, ...(source.like?.roles ?? [])].find((entry) => entry.role === role)?.name
  const classes = (member?.given.label ?? null) === null ? classScopesOf(contents, source, member !== undefined) : []
  const whole =
    classes.at(0) ?? scopeOf(contents, chooseSignals(contents, source, knownAs('signal'), classesOption(contents)))
  refuseContinuous(whole, source, member)
  const parts = classes.length > 0 ? partsOfClasses(classes, source) : partsOf(whole, source, member, knownAs('label'))
  const index = member ? undefined : findWord(whole, /^index$/, () => contents.isNumpy)
  if (classes.length === 0) noteArrays(parts[0], index?.name, findings)
  else {
    findings.notes.push(`Each of the arrays ${listSome(classes.map(({ signals }) => quote(signals.name)))} is a class.`)
  }
  noteAxes(parts[0], findings)
  if (index) findings.cuts = cutsIn(index, path)

  const isSeveral = parts.length > 1
  const labels = labelsOf(parts, source, findings)
  const beside = sideArraysOf(parts, source, isSeveral || member !== undefined, index ? [index.name] : [])
  const originOf = describerFor(beside, { ...source, path }, findings)(labels, sum(parts.map(({ count }) => count)))
  if (isSeveral && parts[0].scope.key !== undefined && originOf(0).group === null) {
    findings.notes.push(
      `The samples of each part of ${quote(shortNameOf(whole.signals))} are kept together, as those of a subject.`,
    )
  }

  let sample = 0
  for (const { scope, count, samples } of parts) {
    const rate = source.rate ?? rateOf(scope)
    shared.rate = source.band?.rate ?? shared.rate ?? rate
    const spans = spansOf(scope, count, rate)
    const keys = scope.signals.kind === 'cells' ? scope.signals.keys : undefined
    let pick: ReturnType<typeof channelPicker> | undefined
    let within = 0
    for (const { place, ...own } of samples()) {
      pick ??= channelPicker(scope, own.channels, source, findings, shared)
      const origin = originOf(sample)
      const read: RawSample = {
        ...own,
        ...origin,
        label: labels?.[sample] ?? null,
        group: origin.group ?? (isSeveral ? (scope.key ?? null) : null),
        id: origin.id ?? keys?.[within],
        place: place ?? `${path}, sample ${sample}`,
        ...(spans && { span: spans[within], recording: scope.key ?? origin.recording ?? '1' }),
        ...((member ?? isSeveral) && { rate }),
      }
      yield pick(read)
      sample++
      within++
    }
  }
}
