<script setup lang="ts">
import { computed } from 'vue'
import { api } from '../../api/connection'
import { ownFiles } from '../../composables/code'
import { useAction } from '../../composables/useAction'
import { useQuery } from '../../composables/useQuery'
import NoticeBox from '../base/NoticeBox.vue'

/** A file that an experiment names, or a run's own copy. Shows nothing once the code may run. */
const { source } = defineProps<{ source: { path: string } | { id: string } }>()
const emit = defineEmits<{ allowed: [] }>()
const { error, perform } = useAction()

async function trust(sha256: string): Promise<void> {
  await api.trustCode({ sha256 })
  emit('allowed')
}

const code = useQuery(
  () => source,
  async (asked) => {
    const file = await api.readCode(asked)
    if (file.isTrusted || !ownFiles.has(file.path)) return file
    await trust(file.sha256)
    return { ...file, isTrusted: true }
  },
  { debounceMs: 150 },
)

const allow = (file: { path: string; sha256: string }): Promise<void> =>
  perform(async () => {
    if ('path' in source) ownFiles.add(file.path)
    await trust(file.sha256)
    code.reload()
  })

const isAsking = computed(() => code.value.value?.isTrusted === false)
defineExpose({ reload: code.reload, isAsking })
</script>

<template>
  <section v-if="code.value.value?.isTrusted === false" class="card stack" aria-label="Code to allow">
    <NoticeBox kind="warning"
      >This {{ 'id' in source ? 'run' : 'experiment' }} comes with code, {{ code.value.value.name }}, which has not run
      here. Code can do whatever you can, with all your files. Allow it only if you have read it, or trust whoever wrote
      it.</NoticeBox
    >
    <pre class="scrolls" tabindex="0">{{ code.value.value.text }}</pre>
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    <div class="row"><button type="button" @click="allow(code.value.value)">Allow this code to run</button></div>
  </section>
</template>

<style scoped>
pre {
  max-height: 300px;
  white-space: pre-wrap;
}
</style>
