support = static_library(
  'support',
  files('support/player.c', 'support/random_show.c', 'support/suite.c'),
  dependencies: [libbml, cglm, check],
  build_by_default: false,
)

foreach name : ['language', 'timeline', 'face', 'speech', 'head', 'geometry', 'gesture', 'properties']
  program = executable(
    name,
    name + '.c',
    link_with: support,
    dependencies: [libbml, cglm, check],
    build_by_default: false,
  )
  test(name, program, timeout: 600)
endforeach
