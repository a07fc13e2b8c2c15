<script setup lang="ts" generic="Value">
import type { Query } from '../../composables/useQuery'
import CallProgress from './CallProgress.vue'
import NoticeBox from './NoticeBox.vue'

const { query, loading = 'Loading…' } = defineProps<{ query: Query<Value>; loading?: string }>()
defineSlots<{ default(props: { value: Value }): unknown }>()
</script>

<template>
  <slot v-if="query.value.value !== undefined" :value="query.value.value" />
  <NoticeBox v-else-if="query.error.value" kind="error">
    <div class="row">
      <span class="grow">{{ query.error.value }}</span>
      <button type="button" @click="query.reload">Try again</button>
    </div>
  </NoticeBox>
  <CallProgress v-else-if="query.progress.value" class="loading" :progress="query.progress.value" :usual="loading" />
  <p v-else class="muted loading" role="status">{{ loading }}</p>
</template>

<style scoped>
/* Held back a moment, so that a quick answer does not flash. */
.loading {
  padding: 8px 0;
  animation: appear 0.2s 0.2s backwards;
}
@keyframes appear {
  from {
    opacity: 0;
  }
}
</style>
