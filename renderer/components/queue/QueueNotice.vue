<script setup lang="ts">
import { computed } from 'vue'
import { describeStandstill } from '#shared/scheduling/queue'
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'
import { useQuery } from '../../composables/useQuery'
import NoticeBox from '../base/NoticeBox.vue'

const { onlyPaused } = defineProps<{ onlyPaused?: boolean }>()
const queue = useQuery(() => ({}), api.readQueue, { liveMs: 1000 })
const standstill = computed(() => {
  const now = queue.value.value
  return now && (now.isPaused || !onlyPaused) ? describeStandstill(now) : null
})
const { isBusy, error, perform } = useAction()
const goOn = (): Promise<void> => perform(() => api.continueQueue({})).then(queue.reload)
</script>

<template>
  <NoticeBox v-if="standstill" kind="warning">
    <div class="row">
      <span class="grow">{{ standstill }} {{ error }}</span>
      <RouterLink to="/queue">See the queue</RouterLink>
      <button type="button" :disabled="isBusy" @click="goOn">Continue</button>
    </div>
  </NoticeBox>
</template>
