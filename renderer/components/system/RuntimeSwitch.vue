<script setup lang="ts">
import { onUnmounted, ref } from 'vue'
import type { RuntimeChoice, SystemReport } from '#shared/api/system'
import { api } from '../../api/connection'
import { system } from '../../composables/system'
import { useAction } from '../../composables/useAction'
import NoticeBox from '../base/NoticeBox.vue'
import PickButton from '../data/PickButton.vue'

const POLL_MS = 500

defineProps<Pick<SystemReport, 'tensorflow' | 'gpu'>>()
const { isBusy, error, perform } = useAction()
/** Asked of the service, since a download may have begun before this view was opened. */
const lines = ref<string[] | null>(null)

async function look(): Promise<void> {
  const now = await api.readSwitch({}).catch(() => null)
  if (lines.value && !now && !isBusy.value && !system.isPending.value) system.reload()
  lines.value = now
}
const timer = setInterval(() => void look(), POLL_MS)
onUnmounted(() => clearInterval(timer))

const switchTo = (choice: RuntimeChoice): Promise<void> =>
  perform(async () => {
    await api.switchRuntime(choice)
    system.reload()
  })
</script>

<template>
  <div v-if="isBusy || lines" class="hint" role="status">
    <p>Switching. The build in use stays until the new one has passed its check.</p>
    <p v-for="(line, index) in lines?.slice(-4)" :key="index">{{ line }}</p>
  </div>
  <div v-else class="row">
    <button v-if="gpu.hasBuild && !gpu.inUse" type="button" @click="switchTo({ to: 'gpu' })">
      Switch to a CUDA build
    </button>
    <PickButton
      kind="folder"
      label="Switch to a build in a folder…"
      @pick="switchTo({ to: 'folder', folder: $event })"
    />
    <button v-if="!tensorflow.isUsual" type="button" @click="switchTo({ to: 'cpu' })">Use the usual CPU build</button>
    <span v-if="gpu.hasBuild && !gpu.inUse" class="hint"
      >A CUDA build is a large download, and only helps with an NVIDIA card.</span
    >
  </div>
  <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
</template>
