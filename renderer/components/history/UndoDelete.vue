<script setup lang="ts">
import { computed } from 'vue'
import { useRouter } from 'vue-router'
import { MOST_AT_ONCE } from '#shared/runs/history'
import { describeTrash } from '#shared/runs/trash'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import { useAddressIds } from './listing'
import UndoNotice from './UndoNotice.vue'

const emit = defineEmits<{ restored: [] }>()
const router = useRouter()
const deleted = useAddressIds('deleted')
/** What was deleted from its own view opens again. */
const cameFrom = deleted.value.join()

// The trash is asked, since the address may be older than a restore or an emptying.
const query = useQuery(
  () => (deleted.value.length > 0 ? { ids: deleted.value, limit: MOST_AT_ONCE } : null),
  api.listTrash,
  { liveMs: 1000, restingMs: 4000 },
)
const entries = computed(() => query.value.value?.entries ?? [])
const text = computed(() => {
  if (entries.value.length === 1) return `The ${entries.value[0].kind} “${entries.value[0].name}” is in the trash.`
  return query.value.value && `${describeTrash(query.value.value.counts)} are in the trash.`
})

async function undo(): Promise<void> {
  const [{ id, kind }] = entries.value
  await api.restoreRuns({ ids: entries.value.map((entry) => entry.id) })
  if (cameFrom === deleted.value.join() && cameFrom === id) await router.push(`/${kind}s/${id}`)
  else emit('restored')
}
</script>

<template>
  <UndoNotice v-if="entries.length > 0" :undo="undo" @close="deleted = []">{{ text }}</UndoNotice>
</template>
