// The .ts format of sktime and aeon: @tags, then one sample a line, as channel:channel:label.
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import { FIXED_BY_FORMAT } from '#shared/samples/roles'
import { linesOf } from '../../../files/text'
import { canonicalName, isMissingName } from '../../names'
import type { Format } from '../format'
import { joinRows, mayLackLabels, NO_LABELS_ADVICE, type Findings, type RawSample, type Source } from '../reader'
import { NumberReader } from '../tables/numbers'
import { ChannelLengths } from './lengths'
import { commonStepOf, EvenSteps, readSeries, splitStamped, type Series } from './stamps'

/** Declared labels by their lower-case form, since other readers of the format ignore case. */
type Labels = Map<string, string>

/** Gives the labels that the tag declares, if it says that there are labels. */
function readTag(text: string, findings: Findings): Labels | undefined {
  const [tag, flag = '', ...rest] = text.split(/\s+/)
  const setting = `${tag} ${flag}`.toLowerCase()
  if (setting === '@targetlabel true') {
    findings.labelKind = 'measurements'
    return new Map()
  }
  if (setting !== '@classlabel true') return undefined
  findings.labelKind = 'classes'
  const names = rest.map(canonicalName)
  return new Map([
    ...names.map((name) => [name.toLowerCase(), name] as const),
    ...names.map((name) => [name, name] as const),
  ])
}

/** Takes it off the end of `parts`. */
function readLabel(parts: string[], place: string, labels: Labels, mayBeMissing: boolean): string {
  const given = canonicalName(parts.pop() ?? '')
  if (parts.length === 0) throw new InputError(`${place}: expected values, a colon and the label.`)
  const label =
    labels.size === 0 || (mayBeMissing && isMissingName(given))
      ? given
      : (labels.get(given) ?? labels.get(given.toLowerCase()))
  if (label === undefined) {
    throw new InputError(
      `${place}: the label ${quote(given)} is not among those of @classLabel (${listSome([...new Set(labels.values())])}).`,
    )
  }
  return label
}

interface SampleLine {
  /** A text for each channel. */
  parts: string[]
  label: string | null
  place: string
  /** The place without the file. */
  where: string
  isStamped: boolean
}

function* sampleLines(source: Source, findings: Findings): Generator<SampleLine> {
  const { path } = source
  let labels: Labels | undefined
  let isStamped = false
  let isInData = false
  for (const line of linesOf(path)) {
    const text = line.text.trim()
    const where = `line ${line.number}`
    const place = `${path}, ${where}`
    if (text === '' || /^[#%]/.test(text)) continue
    if (isInData) {
      const parts = isStamped ? splitStamped(text) : text.split(':')
      const label = labels ? readLabel(parts, place, labels, mayLackLabels(source)) : null
      yield { parts, label, place, where, isStamped }
    } else if (!text.startsWith('@')) {
      throw new InputError(`${place}: expected an @tag or a # comment before @data, found ${quote(text)}.`)
    } else if (/^@timestamps\s+true\b/i.test(text)) isStamped = true
    else if (text.toLowerCase() !== '@data') labels = readTag(text, findings) ?? labels
    else if (labels ?? mayLackLabels(source)) isInData = true
    else {
      throw new InputError(
        `${place}: there is no "@classLabel true" or "@targetLabel true" above @data, so there are no labels. ${NO_LABELS_ADVICE}`,
      )
    }
  }
}

function* readSamples(source: Source, findings: Findings): Generator<RawSample> {
  findings.roles = [
    { name: 'series', role: 'signal', why: FIXED_BY_FORMAT },
    { name: 'last field', role: 'label', why: FIXED_BY_FORMAT },
  ]
  const numbers = new NumberReader(source)
  const seriesIn = ({ parts, place }: SampleLine): Series[] =>
    parts.map((text, channel) => readSeries(text, `${place}, channel ${channel + 1}`, numbers))
  function* allSeries(): Generator<Series[]> {
    for (const line of sampleLines(source, findings)) yield seriesIn(line)
  }
  const lengths = new ChannelLengths(source)
  let steps: EvenSteps | undefined
  for (const line of sampleLines(source, findings)) {
    const { parts, label, place, where } = line
    if (line.isStamped) steps ??= new EvenSteps(() => commonStepOf(allSeries()))
    const { rows, rate } = steps
      ? steps.lay(seriesIn(line), place, where)
      : { rows: lengths.equalize(numbers.readRows(parts, place), place, where) }
    yield { ...joinRows(rows, place), label, group: null, rate }
  }
  steps?.report(findings)
  findings.warnings.push(...lengths.warnings())
}

export const tsFormat: Format = { name: '.ts', extensions: ['.ts'], read: readSamples }
