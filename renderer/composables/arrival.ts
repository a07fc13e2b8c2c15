// What a browser does for a new page, and does not for a new view: its title, its scroll position and the focus.
import { useEventListener, useMutationObserver } from '@vueuse/core'
import { nextTick, watch, type Ref } from 'vue'
import { useRoute } from 'vue-router'

export function useArrival(main: Readonly<Ref<HTMLElement | null>>): void {
  const route = useRoute()
  /** By the place in the history, which the router numbers. */
  const scrolled = new Map<number, { path: string; top: number }>()
  const placeInHistory = (): number => (history.state as { position?: number } | null)?.position ?? 0
  /** A view fills in as its answers come, so it may be some time before it is long enough. */
  let wanted: number | undefined

  function scrollBack(): void {
    if (wanted === undefined || !main.value) return
    main.value.scrollTop = wanted
    if (main.value.scrollTop >= wanted - 1) wanted = undefined
  }

  useEventListener(main, 'scroll', () => {
    if (wanted === undefined) scrolled.set(placeInHistory(), { path: route.path, top: main.value?.scrollTop ?? 0 })
  })
  useEventListener(['wheel', 'keydown', 'pointerdown'], () => (wanted = undefined), { passive: true })

  useMutationObserver(
    main,
    () => {
      scrollBack()
      const heading = main.value?.querySelector('h1')?.textContent.trim()
      const title = heading ? `${heading} – Foldwise` : 'Foldwise'
      if (document.title !== title) document.title = title
    },
    { childList: true, subtree: true },
  )

  watch(
    () => route.path,
    async (path) => {
      if (route.hash) return
      const before = scrolled.get(placeInHistory())
      wanted = before?.path === path ? before.top : 0
      await nextTick()
      scrollBack()
      // Unless the view has put it somewhere itself.
      if (!main.value?.contains(document.activeElement)) main.value?.focus({ preventScroll: true })
    },
  )
}
