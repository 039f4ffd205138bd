# espeak-ng is under the GPL, so only these two programs may link it.
voice_libraries = [dependency('espeak-ng', include_type: 'system')]
foreach name : ['flite', 'flite_cmu_us_slt', 'flite_cmu_us_awb', 'flite_cmu_us_rms', 'flite_cmu_us_kal16']
  voice_libraries += compiler.find_library(name)
endforeach

executable('speak', 'speak.c', 'voices.c', dependencies: [libbml, voice_libraries])
executable(
  'fit',
  files('dataset.c', 'fit.c', 'voices.c'),
  dependencies: [libbml, cglm, voice_libraries],
  build_by_default: false,
)
