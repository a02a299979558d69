users:
  - email: sam@example.com
    task_lists: [{title: Home}]
    tasks:
      - ref: agenda
        title: Read the agenda
        due: +3d
        subtasks: [{title: Check the budget}, {title: Print it, status: completed}]
      - {title: Buy milk, list: Home}
