<script setup lang="ts">
import { colourOf } from '#shared/palette'
import { describeHeldOut, foldRowTitle } from '#shared/runs/describe-folds'
import type { PlannedFold } from '#shared/runs/run'

/** Unless `isBare`, a design's fold also says what it holds out. */
const { repeats = 1 } = defineProps<{ fold: PlannedFold; index: number; repeats?: number; isBare?: boolean }>()
</script>

<template>
  <span class="nowrap"
    ><i class="swatch" :style="{ background: colourOf(index) }" />{{
      foldRowTitle({ index, repeat: fold.repeat }, repeats)
    }}<span v-if="fold.part && !isBare" class="muted part">{{ describeHeldOut(fold) }}</span></span
  >
</template>

<style scoped>
.part {
  display: inline-block;
  max-width: 220px;
  margin-left: 8px;
  font-weight: 400;
  vertical-align: top;
  white-space: normal;
  overflow-wrap: break-word;
}
</style>
