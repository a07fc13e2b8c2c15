<script setup lang="ts">
import { computed } from 'vue'
import type { PickKind } from '#shared/api/desktop'
import { desktop } from '../../api/connection'
import { droppedPath } from '../../composables/opening'
import PickButton from './PickButton.vue'

const { kinds } = defineProps<{ label: string; kinds: readonly PickKind[] }>()
const path = defineModel<string>({ required: true })
/** A browser's one picker takes both files and folders. */
const offered = computed(() => (desktop ? kinds : kinds.slice(-1)))

function titleOf(kind: PickKind): string {
  if (!desktop) return 'Browse…'
  return kinds.length > 1 ? `Choose ${kind}…` : 'Choose…'
}
</script>

<template>
  <div class="row" @drop.prevent.stop="path = droppedPath($event) ?? path">
    <label class="labelled grow" :class="{ alone: offered.length > 1 }"
      >{{ label }}{{ desktop ? '' : ', on the server' }}<input v-model="path" spellcheck="false"
    /></label>
    <PickButton
      v-for="kind in offered"
      :key="kind"
      :kind="kind"
      :label="titleOf(kind)"
      :from="path"
      @pick="path = $event"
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
