import { expect, test } from 'vitest'
import { killAndResume } from '../../support/kills'
import { lacksNative } from '../../support/setting'

test.skipIf(process.platform !== 'linux' || lacksNative()).each([
  [1, 'mlp'],
  [2, 'fcn'],
])(
  'killed again and again (seed %i, %s), a run ends with the weights and curves of an unbroken one',
  { tags: 'slow' },
  async (seed, model) => {
    const { kills, run, found, expected } = await killAndResume(seed, 6, model)
    expect(found).toEqual(expected)
    expect(run.warnings).toEqual([])

    expect(new Set(kills.map(({ victim }) => victim))).toEqual(new Set(['owner', 'trainer']))
    expect(kills.some(({ isSaving }) => isSaving)).toBe(true)
    for (const { endedBy, curves } of expected) {
      expect(endedBy).toEqual('early stopping')
      expect(curves['step/lr'].at(-1)[1] < curves['step/lr'][0][1]).toEqual(true)
    }
  },
)
