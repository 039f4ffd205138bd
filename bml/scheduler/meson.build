library_sources += files(
  'bind.c',
  'conflicts.c',
  'policy.c',
  'problem.c',
  'scheduler.c',
  'solve.c',
  'stn.c',
  'task.c',
)
