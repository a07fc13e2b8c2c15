import { shallowRef, watch, type Ref } from 'vue'

/**
 * A list whose first `count()` items change at once, and the others after the next frame. Drawing the rows that are
 * out of sight would double the wait for those in sight.
 */
export function useVisibleFirst<Item>(items: () => readonly Item[], count: () => number): Ref<readonly Item[]> {
  const shown = shallowRef<readonly Item[]>([])
  watch(
    items,
    (now, _before, onCleanup) => {
      shown.value = [...now.slice(0, count()), ...shown.value.slice(count(), now.length)]
      if (now.length <= count()) return
      let timer: number | undefined
      // A timer that is set in a frame runs once that frame is drawn.
      const frame = requestAnimationFrame(() => (timer = setTimeout(() => (shown.value = now))))
      onCleanup(() => {
        cancelAnimationFrame(frame)
        clearTimeout(timer)
      })
    },
    { immediate: true },
  )
  return shown
}
