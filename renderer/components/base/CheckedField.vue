<script setup lang="ts">
import { useId, useTemplateRef, watchEffect } from 'vue'

defineOptions({ inheritAttrs: false })

/** For a number beside a view's other controls. It is text, since a number's field would drop what it cannot read. */
const { problem } = defineProps<{ label: string; problem?: string }>()
const text = defineModel<string>({ required: true })
const id = useId()
const input = useTemplateRef<HTMLInputElement>('input')
// So that a form around it is not submitted.
watchEffect(() => input.value?.setCustomValidity(problem ?? ''))
</script>

<template>
  <div class="checked">
    <label class="row"
      >{{ label
      }}<input
        ref="input"
        v-model="text"
        v-bind="$attrs"
        inputmode="decimal"
        :aria-invalid="problem ? true : undefined"
        :aria-describedby="problem && id"
        @invalid.prevent="input?.focus()"
    /></label>
    <span v-if="problem" :id="id" class="hint problem" role="alert">{{ problem }}</span>
  </div>
</template>

<style scoped>
.checked {
  position: relative;
}
.checked label input {
  width: 84px;
}
.checked input[aria-invalid] {
  border-color: var(--bad);
}
/* Over what is below, so that the field does not move while it is being typed in. */
.problem {
  position: absolute;
  z-index: 1;
  inset-inline: 0;
  margin-top: 4px;
  padding: 2px 6px;
  border: 1px solid var(--bad);
  border-radius: var(--radius);
  background: var(--surface);
  color: var(--bad);
}
</style>
