import { classesToLearn } from '../labels'
import type { TaskService } from '../task-service'

export const classifyService: TaskService = {
  outputs: (planning) => ({ names: classesToLearn(planning), warnings: [] }),
}
