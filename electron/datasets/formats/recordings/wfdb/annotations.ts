// What a WFDB record's marks are labels of: beats, rhythms, stages of sleep, or minutes of apnea.
import { extname } from 'node:path'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import type { Annotation } from '../../../recordings/recording'
import { countKinds, listedIn } from '../events'
import { NOTE, readMarks, type Mark } from './marks'

/** By their codes, from 0. */
const SYMBOLS = ' NLRaVFJASEj/Q~ | sT*D"=pB^t+u?![]en@xf()r'
const BEATS = new Set('NLRBAaJSVrFejnE/fQ')
const RHYTHM = 28
const OTHER_KINDS = new Map([
  [14, 'changes of signal quality'],
  [16, 'artifacts'],
  [NOTE, 'comments'],
  [RHYTHM, 'rhythm changes'],
])

/** Letter case does not count in a label, so these would be merged with the beats A, E, F, J, N and R. */
const SPELT_OUT: Partial<Record<string, string>> = {
  a: 'a (aberrated atrial)',
  e: 'e (atrial escape)',
  f: 'f (paced fusion)',
  j: 'j (junctional escape)',
  n: 'n (supraventricular escape)',
  r: 'r (R-on-T)',
}

/** The marks of these annotators each label the seconds that follow. */
const EPOCH_SECONDS: Partial<Record<string, number>> = { '.apn': 60, '.st': 30 }

export interface Labelling {
  annotations: Annotation[]
  passedOver: Map<string, number>
}

/** `rate` is the record's, in frames a second, and `seconds` its length. */
export function readLabelling(
  path: string,
  { rate: recordRate, seconds = 1e9 }: { rate?: number; seconds?: number },
  { labelMap }: Pick<DataSource, 'labelMap'>,
): Labelling {
  const { marks, symbols, rate = recordRate } = readMarks(path)
  if (rate === undefined) {
    throw new InputError(`${path}: its times are in points, and neither it nor a .hea of its name gives their rate.`)
  }
  const symbolOf = ({ code }: Mark): string => symbols.get(code) ?? (SYMBOLS.charAt(code).trim() || `[${code}]`)
  const secondsAt = ({ time }: Mark): number => time / rate
  const isBeat = (mark: Mark): boolean => BEATS.has(symbolOf(mark))
  const isListed = listedIn(labelMap)
  const kindOf = (mark: Mark): string => (isBeat(mark) ? 'beats' : (OTHER_KINDS.get(mark.code) ?? 'other marks'))
  function from(used: readonly Mark[], describe: (mark: Mark, next?: Mark) => Omit<Annotation, 'onset'>): Labelling {
    const isUsed = new Set(used)
    return {
      annotations: used.map((mark, index) => ({ onset: secondsAt(mark), ...describe(mark, used.at(index + 1)) })),
      passedOver: countKinds(marks.filter((mark) => !isUsed.has(mark)).map(kindOf)),
    }
  }

  const duration = EPOCH_SECONDS[extname(path).toLowerCase()]
  if (duration !== undefined) {
    // After a stage come the events in it. The CAP database also marks the phases inside its stages.
    const stages = marks.filter(({ text }) => !text?.startsWith('MCAP'))
    return from(stages, (mark) => ({ duration, label: mark.text?.split(/\s/)[0] || symbolOf(mark) }))
  }

  const rhythms = marks.filter(({ code, text }) => code === RHYTHM && text)
  const events = marks.filter((mark) => isBeat(mark) || symbols.has(mark.code) || isListed(symbolOf(mark)))
  if (rhythms.length > 0 && (events.length === 0 || rhythms.some(({ text = '' }) => isListed(text)))) {
    return from(rhythms, (mark, next) => ({
      duration: Math.max(1e-9, (next ? secondsAt(next) : seconds) - secondsAt(mark)),
      label: mark.text ?? null,
    }))
  }
  if (events.length === 0) {
    const notes = marks.filter(({ code, text }) => code === NOTE && text)
    return from(notes, ({ text = '' }) => ({ duration: 0, label: text }))
  }
  return from(events, (mark) => {
    const symbol = symbolOf(mark)
    const isPlain = symbols.has(mark.code) || Object.hasOwn(labelMap ?? {}, symbol)
    return { duration: 0, label: isPlain ? symbol : (SPELT_OUT[symbol] ?? symbol), isCentred: isBeat(mark) }
  })
}
