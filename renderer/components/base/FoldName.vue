<script setup lang="ts">
import { colourOf } from '#shared/palette'
import { describeHeldOut } from '#shared/runs/describe-folds'
import { foldTitle, type PlannedFold } from '#shared/runs/run'

/** Unless `isBare`, a design's fold also says what it holds out. */
defineProps<{ fold: PlannedFold; index: number; isBare?: boolean }>()
</script>

<template>
  <span class="nowrap"
    ><i class="swatch" :style="{ background: colourOf(index) }" />{{ foldTitle(index)
    }}<span v-if="fold.part && !isBare" class="muted clipped part" :title="describeHeldOut(fold)">{{
      describeHeldOut(fold)
    }}</span></span
  >
</template>

<style scoped>
.part {
  display: inline-block;
  max-width: 150px;
  margin-left: 8px;
  font-weight: 400;
  vertical-align: bottom;
}
</style>
