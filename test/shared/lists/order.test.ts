import { expect, test } from 'vitest'
import { byName, sortedByName } from '#shared/order'

test.each([
  [['run', 'run 2', 'Run 9', 'run 10', 'run 10 again', 'run b']],
  [['lr=0', 'lr=1e-9', 'lr=0.0005', 'lr=0.001', 'lr=3e-3', 'lr=0.01', 'lr=0.1', 'lr=1', 'lr=10']],
  [['lr=0.01, batch=8', 'lr=0.01, batch=16', 'lr=0.1, batch=4']],
  [['shift=-10', 'shift=-0.5', 'shift=0', 'shift=2']],
  [['sub-2', 'sub-03', 'sub-10']],
  [['2026-01-09', '2026-01-10', '2026-02-01']],
  [['v1.2.9', 'v1.2.10', 'v1.10.0']],
  [['s1e2', 's1e10', 's2e1']],
  [['9', '10', 'apple', 'Éclair', 'eel', 'Zebra']],
  [['id 10000000000000000000001', 'id 10000000000000000000002']],
  [['S01', 'S1', 's1']],
])('%j is in natural order', (names) => {
  expect(names.toReversed().sort(byName)).toEqual(names)
  expect(sortedByName(names.toReversed(), (name) => name)).toEqual(names)
})
