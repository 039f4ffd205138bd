foreach name : ['subscribers', 'bare']
  executable(name, name + '.c', dependencies: libbml, build_by_default: false)
endforeach
