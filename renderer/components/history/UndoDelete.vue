<script setup lang="ts">
import { computed } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { useAction } from '../../composables/useAction'

/** For a list that was reached by deleting one of its entries. */
const { restore } = defineProps<{ noun: string; restore: (entry: { id: string }) => Promise<unknown> }>()
const route = useRoute()
const router = useRouter()
const deleted = computed(() => route.query.deleted?.toString())
const { error, perform } = useAction()
const undo = (id: string): Promise<void> =>
  perform(() => restore({ id }).then(() => router.push(`${route.path}/${id}`)))
</script>

<template>
  <div v-if="deleted" class="card row" role="status">
    <p class="grow">{{ error ?? `${noun} ${deleted} is in the trash.` }}</p>
    <button type="button" @click="undo(deleted)">Undo</button>
  </div>
</template>
