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
/* In the gap below, so that the field does not move while it is being typed in. */
.problem {
  position: absolute;
  right: 0;
  line-height: 14px;
  white-space: nowrap;
  color: var(--bad);
}
</style>
