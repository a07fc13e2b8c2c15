// What the name of an array says of it.
import { LABEL_IN_ANY_LANGUAGE, meaningOf, plainName } from '../../../roles/words'
import { LABEL_NAME } from '../../tables/header'
import type { Named } from '../tree/node'

const STEP = /[./@]/
const PART = '(train(?:ing)?|test(?:ing)?|val(?:id(?:ation)?)?)'
/** As a word of its own, or run together with another. */
const PART_FORMS = [
  new RegExp(`(?<![a-z])${PART}(?![a-z])`, 'i'),
  /(train(?:ing)?|test(?:ing)?)/i,
  new RegExp(`(?<=^[xy])${PART}$|^${PART}(?=[xy]$|data$|labels?$)`, 'i'),
]

/** In each list, the earlier are surer. */
export const SIGNAL_WORDS = [
  /^(signals?|x|data|images?|samples|features|arr0)$/,
  /^(raw)?(i?eeg|s?emg|ecg|ekg|meg|ecog|lfp|ppg|trials?|epochs?|segments|windows|cnt|sig|raw|val|inputs?|waveforms?)(data|signals?)?$/,
]
export const LABEL_WORDS = [LABEL_NAME, /^(y|arr1)$/, LABEL_IN_ANY_LANGUAGE, /^(trialinfo|restimulus)$/]
export const RATE_WORD = /^(fs|sr|srate|sfreq|fsamp(le)?|(samp(le|ling)?)?rate|samp(le|ling)?freq(uency)?|hz)(hz)?$/
export const TIME_WORD = /^(t|times?|timestamps?|timevec(tor)?|timeaxis)$/
export const CHANNELS_WORD = /^(clab|(ch|chan|channel|electrode|lead|sensor)s?(name|label)?s?|chanlocs)$/

export const leafOf = (name: string): string => name.split(STEP).at(-1) ?? ''

export const parentOf = (name: string): string => name.slice(0, name.length - leafOf(name).length)

/** WFDB calls its signals `val`. */
const partIn = (step: string): string | undefined =>
  step === 'val' ? undefined : PART_FORMS.map((form) => form.exec(step)?.[0]).find(Boolean)

/** `train`, `test` or `val`, or else empty. */
export function partOf({ name }: Named): string {
  const steps = name.split(STEP)
  const found = steps.length > 1 && steps.includes('val') ? 'val' : steps.map(partIn).find(Boolean)
  return /train|test|val/.exec(found?.toLowerCase() ?? '')?.[0] ?? ''
}

/** Its last step that is more than a part, without the part: `x` for `x_train`, `train/x` and `x/train`. */
export function shortNameOf({ name }: Named): string {
  const steps = name.split(STEP).map((step) => step.replace(new RegExp(`[-_ ]?${partIn(step) ?? '$^'}[-_ ]?`), ''))
  return steps.findLast((step) => step !== '') ?? name
}

export const wordOf = (node: Named): string => plainName(shortNameOf(node))

/** From 0 for the surest. Undefined if its name is not that of labels. */
export function labelRankOf(node: Named): number | undefined {
  const rank = LABEL_WORDS.findIndex((words) => words.test(wordOf(node)))
  if (rank >= 0) return rank
  return meaningOf(shortNameOf(node)) === 'outcome' ? LABEL_WORDS.length : undefined
}

/** Whether its name says that it is something else than signals or labels. */
export function hasOtherMeaning(node: Named): boolean {
  const word = wordOf(node)
  const meaning = meaningOf(shortNameOf(node))
  if (meaning !== undefined && meaning !== 'outcome' && meaning !== 'trigger') return true
  return [RATE_WORD, TIME_WORD, CHANNELS_WORD, /^(index|sampleinfo)$/].some((words) => words.test(word))
}

/** By its whole name, or else by the last step of that. */
export function findNamed<Item extends Named>(items: readonly Item[], asked: string): Item | undefined {
  const plain = plainName(asked)
  return (
    items.find(({ name }) => name === asked) ??
    items.find(({ name }) => plainName(name) === plain) ??
    items.find(({ name }) => plainName(leafOf(name)) === plain)
  )
}
