// Spoken digits, with no setting but the path.
import { join } from 'node:path'
import { formatScore } from '#shared/format'
import { commandLine } from '../support/cli'
import { csvRows } from '../support/data'
import { DATA, scratch } from '../support/setting'
import { report } from '../support/targets'

async function digits() {
  const cli = commandLine()
  const run = await cli.train({ data: { path: join(DATA, 'spoken-digits') } })
  const { mean, sd } = run.summary.accuracy
  report(
    'spoken digits, five folds by speaker',
    `${formatScore(mean)} ± ${formatScore(sd)}`,
    '0.70 or more',
    mean >= 0.7,
  )

  const rows = csvRows((await cli.run(['predictions', run.id])).stdout)
  const placements = new Set(rows.map(({ group, fold }) => `${group} ${fold}`)).size
  const speakers = new Set(rows.map(({ group }) => group)).size
  report(
    '  speakers, each in one fold',
    `${speakers} in ${placements} places`,
    '6 in 6',
    speakers === 6 && placements === 6,
  )

  const { check } = (await cli.json('export', run.id, '--format', 'onnx', '--out', join(scratch(), 'model'))).manifest
  const { largestDifference, tolerance } = check
  report(
    '  its export differs by',
    largestDifference.toExponential(1),
    `under ${tolerance}`,
    largestDifference < tolerance,
  )
}

export const soundChecks = { 'spoken-digits': digits }
