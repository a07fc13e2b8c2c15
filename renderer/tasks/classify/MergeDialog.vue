<script setup lang="ts">
import { computed, ref } from 'vue'
import { shortenerFor } from '#shared/names'
import { mergeClasses, type Merge } from '#shared/tasks/classify/analysis'
import { messageOf } from '#shared/errors'
import { LIMITS } from '#shared/limits'
import ModalDialog from '../../components/base/ModalDialog.vue'
import NoticeBox from '../../components/base/NoticeBox.vue'

const { classes } = defineProps<{ classes: readonly string[] }>()
const merge = defineModel<Merge>({ required: true })
const emit = defineEmits<{ close: [] }>()
const typed = ref(
  classes.map((name) => Object.entries(merge.value).find(([, members]) => members.includes(name))?.[0] ?? ''),
)
const short = computed(() => shortenerFor(classes, 18))
const error = ref<string>()

function apply(): void {
  const names = typed.value.map((name) => name.trim())
  const next = Object.fromEntries(
    names.filter(Boolean).map((name) => [name, classes.filter((_, label) => names[label] === name)]),
  )
  try {
    mergeClasses(classes, next)
    merge.value = next
    emit('close')
  } catch (fault) {
    error.value = messageOf(fault)
  }
}
</script>

<template>
  <ModalDialog title="Merge classes" @close="emit('close')">
    <p class="muted">Give the same name to the classes that belong together. The run itself is not changed.</p>
    <div class="scrolls names" @keydown.enter.prevent="apply" @input="error = undefined">
      <label v-for="(name, label) in classes" :key="name">
        <span class="clipped" :title="name">{{ short(name) }}</span>
        <input
          v-model="typed[label]"
          :placeholder="name"
          :maxlength="LIMITS.labelLength"
          :aria-label="`Score ${name} as`"
        />
      </label>
    </div>
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    <template #action><button type="button" class="primary" @click="apply">Merge</button></template>
  </ModalDialog>
</template>

<style scoped>
.names {
  display: grid;
  gap: 6px;
  max-height: 50vh;
  padding: 3px;
}
label {
  display: grid;
  grid-template-columns: 1fr 2fr;
  align-items: center;
  gap: 10px;
}
</style>
