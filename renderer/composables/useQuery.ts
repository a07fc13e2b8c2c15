import { useEventListener } from '@vueuse/core'
import { computed, shallowRef, watch, type Ref } from 'vue'
import type { CallOptions, Progress } from '#shared/api/transport'
import { errorCodeOf, InputError, messageOf, type Choice, type ErrorCode } from '#shared/errors'
import { revision } from '../api/connection'
import { isAtRest } from './attention'

export interface Query<Value> {
  /** Undefined until the first answer, and after a failure. */
  value: Ref<Value | undefined>
  /** Always of the current input. */
  error: Ref<string | null>
  errorCode: Ref<ErrorCode | null>
  /** What the user could pick to mend the error. */
  choice: Ref<Choice | undefined>
  /** Of the call that is under way, if it tells of any. */
  progress: Ref<Progress | undefined>
  /** The value is not yet that of the current input. */
  isPending: Ref<boolean>
  reload: () => void
}

export interface QueryOptions {
  /** Ask again when the workspace changes, at most this often. */
  liveMs?: number
  /** The same while nobody touches the window, on one core. More cores divide it. */
  restingMs?: number
  /** Wait for the input to rest this long. */
  debounceMs?: number
  /** Show the last value until the next one has come. */
  keepPrevious?: boolean
}

/** Asks whenever the input changes, one call at a time. The call for an earlier input is cancelled. Null asks nothing. */
export function useQuery<Input, Value>(
  input: () => Input | null,
  ask: (input: Input, options: CallOptions) => Promise<Value>,
  { liveMs, restingMs = 0, debounceMs = 0, keepPrevious = false }: QueryOptions = {},
): Query<Value> {
  const value = shallowRef<Value>()
  const failure = shallowRef<{ fault: unknown }>()
  const error = computed(() => (failure.value ? messageOf(failure.value.fault) : null))
  const errorCode = computed(() => (failure.value ? errorCodeOf(failure.value.fault) : null))
  const choice = computed(() => (failure.value?.fault instanceof InputError ? failure.value.fault.choice : undefined))
  const progress = shallowRef<Progress>()
  const isPending = shallowRef(false)
  const reloads = shallowRef(0)
  const reload = (): void => void reloads.value++

  // The cause may have been mended in another program, or the server may be back.
  useEventListener(window, 'focus', () => failure.value && reload())
  watch(revision, () => errorCode.value === 'unreachable' && reload())

  watch(
    // Getters only: with a shallow ref among them, Vue calls back even when nothing has changed.
    [() => JSON.stringify(input()), () => reloads.value],
    (_now, _before, onCleanup) => {
      const asked = input()
      isPending.value = asked !== null
      failure.value = undefined
      if (!keepPrevious || asked === null) value.value = undefined
      if (asked === null) return

      const superseded = new AbortController()
      const { signal } = superseded
      const onProgress = (now: Progress): void => {
        if (!signal.aborted) progress.value = now
      }
      let askedAt = revision.value
      const shownAt = performance.now()
      let answeredAt = shownAt
      const load = async (): Promise<void> => {
        askedAt = revision.value
        const answer = await ask(asked, { signal, onProgress }).then(
          (found) => ({ found }),
          (fault: unknown) => ({ fault }),
        )
        if (signal.aborted) return
        progress.value = undefined
        if ('found' in answer) {
          value.value = answer.found
          failure.value = undefined
        }
        // While the server is out of reach, what is on screen is stale but still the best there is.
        else if (isPending.value || errorCodeOf(answer.fault) !== 'unreachable') {
          value.value = undefined
          failure.value = answer
        }
        isPending.value = false
        answeredAt = performance.now()
        if (liveMs !== undefined) timer = setTimeout(loadIfChanged, liveMs)
      }
      const loadIfChanged = (): void => {
        const isDue = !isAtRest(shownAt) || performance.now() - answeredAt >= restingMs / navigator.hardwareConcurrency
        if (askedAt !== revision.value && isDue && !document.hidden) void load()
        else timer = setTimeout(loadIfChanged, 100)
      }
      let timer: number | undefined
      // Without a wait it is asked at once, so that the service works while the page is being drawn.
      if (debounceMs > 0) timer = setTimeout(() => void load(), debounceMs)
      else void load()
      onCleanup(() => {
        superseded.abort()
        progress.value = undefined
        clearTimeout(timer)
      })
    },
    { immediate: true },
  )
  return { value, error, errorCode, choice, progress, isPending, reload }
}
