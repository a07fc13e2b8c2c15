// A manifest whose label column has no usual name: the user is asked which it is.
import { InputError } from '#shared/errors'
import { listSome, plural, quote } from '#shared/format'
import { isPersonal, namesStaff } from '../../attributes/privacy'
import { mayLackLabels, NO_LABELS_ADVICE, type RawSample, type Source } from '../reader'
import type { Listing } from './entry'

function questionAbout({ manifest, spareColumns = [] }: Listing): InputError | undefined {
  const options = spareColumns
    .filter(({ name, values }) => values.size > 1 && !isPersonal(name))
    .map(({ name, values }) => ({
      value: name,
      detail: namesStaff(name) ? plural(values.size, 'name') : listSome([...values], 4),
    }))
  if (options.length === 0) return undefined
  const listed = options.map(({ value, detail }) => `${quote(value)} (${detail})`)
  return new InputError(
    `${manifest}: no column is named label, and its files do not all have labels of their own. Choose the label with data.label: ${listSome(listed, 12)}. ${NO_LABELS_ADVICE}`,
    { choice: { key: 'data.label', options } },
  )
}

/** Asks in place of the complaint that a listed file has no label. */
export function* askingForLabel(samples: Iterable<RawSample>, listing: Listing, source: Source): Generator<RawSample> {
  const question = mayLackLabels(source) ? undefined : questionAbout(listing)
  try {
    for (const sample of samples) {
      // A label map leaves such a sample out.
      if (question && sample.label === null && !source.labelMap) throw question
      yield sample
    }
  } catch (error) {
    const lacksLabels = error instanceof InputError && !error.choice && error.message.includes(NO_LABELS_ADVICE)
    throw (lacksLabels && question) || error
  }
}
