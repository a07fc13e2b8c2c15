<script setup lang="ts">
import { ref } from 'vue'
import type { CallOptions } from '#shared/api/transport'
import { useDestination } from '../../composables/destination'
import { useAction } from '../../composables/useAction'
import CallProgress from '../base/CallProgress.vue'
import ModalDialog from '../base/ModalDialog.vue'
import NoticeBox from '../base/NoticeBox.vue'
import PathField from '../data/PathField.vue'

/** Asks where to write a file or a folder called `name`. `write` returns what to say once it is done. */
const { name, write } = defineProps<{
  title: string
  name: string
  write: (path: string, options: CallOptions) => Promise<string>
}>()
const emit = defineEmits<{ close: [] }>()
const { folder, writeAs } = useDestination()
const typedName = ref(name)
const done = ref<string>()
const { isBusy, error, progress, perform } = useAction()

const save = (): Promise<void> =>
  perform(async (following) => {
    done.value = await writeAs(typedName.value.trim() || name, (path) => write(path, following))
  })
</script>

<template>
  <ModalDialog :title="title" @close="emit('close')">
    <p v-if="done" class="done" role="status">{{ done }}</p>
    <template v-else>
      <slot />
      <PathField v-model="folder" label="In the folder" :kinds="['folder']" />
      <label class="labelled">Named<input v-model="typedName" spellcheck="false" /></label>
      <CallProgress v-if="isBusy" :progress="progress" usual="Writing" />
      <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    </template>
    <template v-if="!done" #action>
      <button type="button" class="primary" :disabled="isBusy || folder.trim() === ''" @click="save">
        {{ isBusy ? 'Saving…' : 'Save' }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.done {
  overflow-wrap: anywhere;
  white-space: pre-line;
}
</style>
