<script setup lang="ts">
/** Without `share`, it only shows that work goes on. */
const { colour = 'var(--accent)' } = defineProps<{ share?: number; label: string; colour?: string }>()
</script>

<template>
  <div class="track" role="progressbar" :aria-label="label" :aria-valuenow="share && Math.floor(100 * share)">
    <div
      :class="{ unknown: share === undefined }"
      :style="{ width: `${100 * (share ?? 0.25)}%`, background: colour }"
    />
  </div>
</template>

<style scoped>
.track {
  height: 6px;
  overflow: hidden;
  border-radius: 3px;
  background: var(--sunken);
}
.track div {
  height: 100%;
}
.unknown {
  animation: sweep 1.2s ease-in-out infinite alternate;
}
@keyframes sweep {
  to {
    transform: translateX(300%);
  }
}
@media (prefers-reduced-motion: reduce) {
  .unknown {
    animation: none;
  }
}
</style>
