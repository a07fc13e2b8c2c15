<script setup lang="ts" generic="Row extends { id: string; name: string }">
import { computed, onBeforeUpdate, onUpdated, useTemplateRef } from 'vue'
import { shortNamesById } from '#shared/names'
import { useSteadyRows } from './steady-rows'
import { useVisibleFirst } from './visible-first'

/** The least that a row is high. */
const ROW_PIXELS = 46
/** About two lines. */
const NAME_ROOM = 56

/** A table whose rows come, go and move by themselves. Key them by id. `asked` changes whenever the user changes them. */
const props = defineProps<{ rows: readonly Row[]; asked: unknown; label: string }>()
defineSlots<{ default(props: { rows: readonly Row[]; nameOf: (id: string) => string }): unknown }>()

const steady = useSteadyRows(
  () => props.rows,
  () => props.asked,
)
const shown = useVisibleFirst(
  () => steady.rows.value,
  () => Math.ceil(innerHeight / ROW_PIXELS),
)
const nameOf = computed(() => shortNamesById(steady.rows.value, NAME_ROOM))

const card = useTemplateRef<HTMLElement>('card')
let focused: HTMLElement | null | undefined
onBeforeUpdate(() => (focused = card.value?.querySelector<HTMLElement>(':focus')))
// A browser drops the focus of what is moved or removed. It stays in its own row, and never goes to another.
onUpdated(() => {
  if (!focused) return
  const next = focused.isConnected ? focused : card.value
  next?.focus({ preventScroll: true })
})
</script>

<template>
  <div ref="card" class="card scrolls list" tabindex="-1" @pointermove="steady.aim" @pointerleave="steady.leave">
    <table :aria-label="label">
      <slot :rows="shown" :name-of="nameOf" />
    </table>
  </div>
</template>

<style scoped>
.list {
  position: relative;
  padding-block: 6px 2px;
}
.list :deep(:is(th, td):not(:first-child, :last-child, .tick)) {
  padding-inline: 7px;
}
.list :deep(tbody tr) {
  height: 46px;
}
.list :deep(tbody th) {
  font-weight: 500;
  overflow-wrap: anywhere;
}
.list :deep(tbody th :is(p, .tag)) {
  font-weight: 400;
}
</style>
