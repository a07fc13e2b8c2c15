// Where the user last was in each of the window's main views, so that going back to one finds it as it was left.
import { z } from 'zod'
import { router } from '../router'
import { useKept } from './kept'

const lastAddresses = useKept<Partial<Record<string, string>>>('places', z.record(z.string(), z.string()), () => ({}), {
  storage: sessionStorage,
})

/** These tell of something that has just happened, and are not how a view is being looked at. */
const PASSING = ['deleted']

router.afterEach((to, _from, failure) => {
  if (failure) return
  const query = Object.fromEntries(Object.entries(to.query).filter(([name]) => !PASSING.includes(name)))
  const place = to.path.startsWith('/manual') ? '/manual' : to.path
  lastAddresses.value[place] = router.resolve({ path: to.path, query, hash: to.hash }).fullPath
})

export const lastAddressOf = (place: string): string => lastAddresses.value[place] ?? place
