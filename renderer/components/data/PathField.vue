<script setup lang="ts">
import { computed, useTemplateRef } from 'vue'
import type { PickKind } from '#shared/api/desktop'
import { desktop } from '../../api/connection'
import { droppedPath } from '../../composables/opening'
import PickButton from './PickButton.vue'

const { kinds } = defineProps<{
  label: string
  kinds: readonly PickKind[]
  /** Where something was before it moved. A dialog does not start there, but where the user last was. */
  former?: string
}>()
const path = defineModel<string>({ required: true })
/** A browser's one picker takes both files and folders. */
const offered = computed(() => (desktop ? kinds : kinds.slice(-1)))

const input = useTemplateRef<HTMLInputElement>('input')

/** As if it had been typed, so that the error about the path before goes. */
function take(picked: string | undefined): void {
  if (picked === undefined || !input.value) return
  input.value.value = picked
  input.value.dispatchEvent(new Event('input', { bubbles: true }))
  input.value.dispatchEvent(new Event('change', { bubbles: true }))
}

function titleOf(kind: PickKind): string {
  if (!desktop) return 'Browse…'
  return kinds.length > 1 ? `Choose ${kind}…` : 'Choose…'
}
</script>

<template>
  <div class="row" @drop.prevent.stop="take(droppedPath($event))">
    <label class="labelled grow" :class="{ alone: offered.length > 1 }"
      >{{ label }}{{ desktop ? '' : ', on the server' }}<input ref="input" v-model="path" spellcheck="false"
    /></label>
    <PickButton
      v-for="kind in offered"
      :key="kind"
      :kind="kind"
      :label="titleOf(kind)"
      :from="path === former ? '' : path"
      @pick="take"
    />
  </div>
</template>

<style scoped>
.row {
  align-items: end;
}
.alone {
  flex-basis: 100%;
}
</style>
