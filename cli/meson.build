cli_sources = files(
  'belongings.c',
  'check.c',
  'files.c',
  'findings.c',
  'input.c',
  'main.c',
  'options.c',
  'print.c',
  'render.c',
  'rig.c',
  'shelf.c',
)
