// An experiment that names no task gets the one for its kind of data.
import { describe, expect, test } from 'vitest'
import { suggesting } from '../../support/conversations'
import { npyFolder } from '../../support/data'
import { testService } from '../../support/service'
import { lacksNative } from '../../support/setting'
import { volumeFolder } from '../../support/volumes'

describe.skipIf(lacksNative())('without a task', () => {
  test('volumes are segmented, also with their own settings or a sweep', async () => {
    const { api } = testService()
    const data = { path: volumeFolder() }
    const settings = { task: 'segment' }
    expect(await api.planRun({ data })).toMatchObject({ settings })
    expect(await api.planRun({ data, model: { depth: 2 }, train: { metric: 'iou' } })).toMatchObject({ settings })
    for (const vary of [{ 'model.depth': [1, 2] }, { 'train.lr': [0.1, 0.2] }]) {
      expect(await api.planSweep({ data, sweep: { vary } })).toMatchObject({
        plan: { settings },
        design: { metric: 'dice' },
      })
    }
    await expect(api.planRun({ data, preprocess: { crop: 4 } })).rejects.toThrow('preprocess.crop is only used with')
    await expect(api.planRun({ data, model: { depth: 2 }, train: { momentum: 0.5 } })).rejects.toThrow(
      /^train.momentum/,
    )
  })

  test('conversations get suggestions, and signals refuse the settings of other data', async () => {
    const { api } = testService()
    expect(await api.planRun({ data: suggesting().data })).toMatchObject({ settings: { task: 'suggest' } })
    const ofVolumes = api.planRun({ data: { path: npyFolder() }, model: { depth: 2 } })
    await expect(ofVolumes).rejects.toThrow('model.depth is only used with task: segment')
  })
})
