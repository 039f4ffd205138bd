cli_sources = files(
  'check.c',
  'input.c',
  'main.c',
  'options.c',
  'render.c',
)
