import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { commandLine } from '../../../support/cli'
import { csvRows, fileWith, folderWith } from '../../../support/data'
import { lacksNative, scratch } from '../../../support/setting'
import { jpeg, oraclePicture, plainPng, redAndBlue } from '../../../support/writers/pictures'

describe.skipIf(lacksNative())('a run on pictures', { tags: ['slow'] }, () => {
  const cli = commandLine()
  const RED = [205, 45, 45]
  const BLUE = [45, 45, 205]
  let run

  async function predict(model, path) {
    const { status, stdout, stderr } = await cli.run(['predict', String(model), path])
    expect(status, stderr).toBe(0)
    return { rows: csvRows(stdout), stderr }
  }

  beforeAll(async () => {
    const test = folderWith({ 'red/1.png': plainPng(50, 70, RED), 'blue/1.png': plainPng(9, 9, BLUE) })
    run = await cli.train({
      data: { path: folderWith(redAndBlue(24)), test },
      split: { folds: 1 },
      train: { epochs: 15 },
    })
  })

  test('gets the recipe for pictures, and reads its test set in the same form', () => {
    expect(run.settings).toMatchObject({
      model: { name: 'compact_cnn_2d' },
      augment: { images: ['shift'] },
      train: { select: 'last' },
      schedule: { name: 'cosine' },
    })
    expect(run.summary.accuracy.mean).toBe(1)
  })

  test('predicts a flat folder of any sizes and kinds, and says which picture is damaged', async () => {
    const folder = folderWith({
      'a.jpg': jpeg({ height: 90, width: 200, at: (channel) => RED[channel] }),
      'b.png': plainPng(
        5,
        5,
        BLUE.map((level) => 257 * level),
        16,
      ),
      'c.png': '',
      'd.png': plainPng(40, 40, [128]),
    })
    const { rows, stderr } = await predict(run.id, folder)
    expect(rows.map(({ predicted }) => predicted)).toEqual(['red', 'blue', '', expect.stringMatching(/red|blue/)])
    expect(stderr).toMatch(/c\.png: this picture is damaged/)
  })

  test('exports a model that says how to prepare a picture, and takes a single TIFF', async () => {
    const out = join(scratch(), 'export')
    await cli.json('export', String(run.id), '--out', out)
    const [height, width] = run.data.image
    expect(readFileSync(join(out, 'README.md'), 'utf8')).toContain(
      `Image.resize((${width}, ${height}), Image.BILINEAR)`,
    )
    expect((await predict(out, fileWith('a.tif', oraclePicture('rgb-raw.tif')))).rows).toHaveLength(1)
  })
})
