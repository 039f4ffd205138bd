# The engines other than flite. bmld runs them by these names.
# espeak-ng is under the GPL, so bmld itself must not link it.
engines = [
  executable(
    'espeak-ng',
    'espeak.c',
    dependencies: [libbml, dependency('espeak-ng', include_type: 'system')],
    export_dynamic: true,
    install: true,
    install_dir: engines_folder,
  ),
]
scripts = {'openai': 'openai_speech.py', 'piper': 'piper_setup.py', 'piper_speech.py': 'piper_speech.py'}
foreach name, source : scripts
  engines += import('fs').copyfile(source, name, install: true, install_dir: engines_folder)
endforeach
