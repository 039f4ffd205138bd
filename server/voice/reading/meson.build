reading_dependencies = [
  dependency('icu-i18n', include_type: 'system'),
  dependency('icu-uc', include_type: 'system'),
  dependency('md4c', include_type: 'system'),
  dependency('md4c-html', include_type: 'system'),
]
reading = declare_dependency(
  link_with: static_library(
    'reading',
    files(
      'abbreviations.c',
      'characters.c',
      'dates.c',
      'markdown.c',
      'markdown_input.c',
      'money.c',
      'numbers.c',
      'parts.c',
      'punctuation.c',
      'quantities.c',
      'reader.c',
      'symbols.c',
      'units.c',
      'words.c',
    ),
    include_directories: includes,
    dependencies: reading_dependencies,
  ),
  dependencies: reading_dependencies,
)
