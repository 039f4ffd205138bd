# Linked as an embedder would link it.
embed = executable(
  'embed',
  'embed.c',
  include_directories: include_directories('../include'),
  link_with: libbml_archive,
  dependencies: [cjson, expat, utf8proc, maths],
  build_by_default: false,
)
test('embed', embed, args: files('signs/HELLO.sigml'))
