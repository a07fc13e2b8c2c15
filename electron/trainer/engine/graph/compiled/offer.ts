/** Whether the binding has Foldwise's own ops, those of `native/`. It says so as it loads. */
export const hasCompiledOps = (): boolean => process.env.FOLDWISE_COMPILED_OPS === '1'
