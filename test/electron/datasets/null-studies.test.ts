import { expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { parseExperiment } from '#shared/experiment/parse'
import { leaksIn } from '#shared/samples/leaks'
import { makeFolds } from '#shared/samples/splits/make'
import { resolveSplit } from '#shared/samples/splits/resolve'
import { Role } from '#shared/samples/splits/roles'
import { splitWarnings } from '#shared/samples/splits/warnings'
import { convert } from '../../support/convert'
import { keyOf, nullStudy } from '../../support/null-studies'

const STUDIES = Number(process.env.FOLDWISE_NULL_STUDIES ?? 60)

function plan(found, asked) {
  const split = resolveSplit(parseExperiment({ data: { path: 'x' }, split: asked }).split, found)
  const folds = makeFolds({ split, samples: found.index, needsValidation: true, hasFixedTest: false })
  return { folds, leaks: leaksIn(splitWarnings(folds, found, null, split)) }
}

test.each(range(STUDIES))(
  'null study %i has only its signal read, and no person in two parts of a fold',
  { tags: ['thorough'] },
  (seed) => {
    const { layout, data, personOf, length } = nullStudy(seed)
    const found = convert(data.path, data)
    expect(found, layout).toMatchObject({ channels: 1, length, classes: { length: 2 } })
    const persons = range(found.samples).map((sample) =>
      personOf.get(keyOf(found.values.slice(sample * length, sample * length + 8))),
    )
    expect(persons).not.toContain(undefined)

    const { folds, leaks } = plan(found, {})
    expect(leaks).toEqual([])
    expect(folds).toHaveLength(5)
    for (const { roles } of folds) {
      const used = range(found.samples).filter((sample) => roles[sample] !== Role.unused)
      const parts = new Set(used.map((sample) => `${persons[sample]} ${roles[sample]}`))
      expect(parts.size, layout).toBe(new Set(used.map((sample) => persons[sample])).size)
    }
    expect(plan(found, { by: 'stratified' }).leaks).not.toEqual([])
  },
)
