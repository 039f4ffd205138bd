# What `meson install` and `meson dist` give, beside the program itself.
exports = meson.current_source_dir() / 'libbml.map'
shared_library(
  'bml',
  link_whole: libbml_internal,
  link_args: '-Wl,--version-script=' + exports,
  link_depends: exports,
  dependencies: library_dependencies,
  version: meson.project_version(),
  install: true,
)
install_headers('../include/libbml.h')
import('pkgconfig').generate(
  name: 'libbml',
  description: 'BML behaviours in, blendshape weights and joint rotations out',
  libraries: ['-L${libdir}', '-lbml'],
)

install_subdir('../schemas', install_dir: data_folder)
install_subdir('../faces', install_dir: data_folder, exclude_files: 'meson.build')
install_data('nginx.conf', install_dir: data_folder)
install_man('bmld.1')
configure_file(
  input: 'bmld.service.in',
  output: 'bmld.service',
  configuration: {'bindir': program_folder},
  install_dir: 'lib/systemd/system',
)

# An archive carries its pages, so that it installs without Node.
if import('fs').is_dir('../web/built')
  install_subdir('../web/built', install_dir: data_folder / 'web', strip_directory: true)
elif find_program('npm', required: false).found()
  meson.add_install_script('install-pages', data_folder / 'web')
else
  notice = ('WITHOUT THE VIEWER: bmld is installed without its pages and its built-in model, which need '
    + 'Node 18 or later and npm. Install those and run meson setup --reconfigure, or use a release archive.')
  message(notice)
  meson.add_install_script('echo', notice) # Meson shows a script's arguments, and hides its output
endif
meson.add_dist_script('pack-pages')
