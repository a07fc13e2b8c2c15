<script setup lang="ts">
import type { Tick } from './ticks'

defineProps<{ down: string; across: string; left: readonly Tick[]; below: readonly Tick[]; height: number }>()
</script>

<template>
  <div class="frame hint">
    <span class="down">{{ down }}</span>
    <div class="left">
      <span v-for="{ at, text, whole } in left" :key="at" :style="{ top: `${100 * at}%` }" :title="whole">{{
        text
      }}</span>
    </div>
    <div class="area" :style="{ height: `${height}px` }"><slot /></div>
    <div class="below">
      <span v-for="{ at, text } in below" :key="at" :style="{ left: `${100 * at}%` }">{{ text }}</span>
    </div>
    <span class="across">{{ across }}</span>
  </div>
</template>

<style scoped>
.frame {
  display: grid;
  grid-template-columns: 18px var(--names, 56px) minmax(0, 1fr);
  margin: 6px 10px 0 0;
}
.down {
  text-align: center;
  white-space: nowrap;
  writing-mode: vertical-rl;
  rotate: 180deg;
}
.left,
.below {
  position: relative;
}
.left span,
.below span {
  position: absolute;
  white-space: nowrap;
}
.left span {
  right: 5px;
  line-height: 1;
  translate: 0 -50%;
}
.area {
  outline: 1px solid var(--line);
  background: var(--page);
}
.below,
.across {
  grid-column: 3;
  height: 17px;
  text-align: center;
}
.below span {
  translate: -50% 1px;
}
</style>
