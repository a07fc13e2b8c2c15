import { shallowRef, watch, type Ref } from 'vue'

/**
 * A list whose first `count()` items change at once, and the others after the next frame. Making the rows that are
 * out of sight would double the wait for those in sight.
 */
export function useVisibleFirst<Item extends { id: string }>(
  items: () => readonly Item[],
  count: () => number,
): Ref<readonly Item[]> {
  const shown = shallowRef<readonly Item[]>([])
  watch(
    items,
    (now, _before, onCleanup) => {
      const known = new Set(shown.value.map(({ id }) => id))
      if (now.filter(({ id }) => !known.has(id)).length <= count()) {
        shown.value = now
        return
      }
      const first = now.slice(0, count())
      // The old rows below keep the page's height, and so its scroll position.
      const rest = shown.value.slice(count(), now.length).filter(({ id }) => !first.some((item) => item.id === id))
      shown.value = [...first, ...rest]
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
