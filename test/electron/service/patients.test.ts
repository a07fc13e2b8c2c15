import { expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { folderWith } from '../../support/data'
import { testService } from '../../support/service'
import { dicom } from '../../support/writers/dicom'

/** Each picture is of another study. */
function xRays(part, patients) {
  const files = patients.flatMap((patient) =>
    ['ill', 'well'].map((label, place) => {
      const random = randomFor(part, patient, label)
      const pixels = Uint16Array.from(range(64), () => 1000 * random.uniform())
      const study = `1.2.${part}.${patient}.${place}`
      return [`${label}/${patient}.dcm`, dicom({ id: `H77${patient}`, study, rows: 8, columns: 8, pixels })]
    }),
  )
  return folderWith(Object.fromEntries(files))
}

test('a patient with other studies in the test set is left out of training, and is never named', async () => {
  const { api } = testService()
  const plan = await api.planRun({
    data: { path: xRays(1, range(8)), test: xRays(2, [20, 5, 21]) },
    split: { folds: 1 },
  })
  expect(plan.warnings).toContainEqual({
    code: 'left-out-of-training',
    message: expect.stringContaining('2 samples are of 1 subject'),
  })
  expect(JSON.stringify(plan)).not.toContain('H775')
})
