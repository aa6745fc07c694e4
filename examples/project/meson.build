# SPDX-License-Identifier: MIT
project('calc', 'c', meson_version: '>= 0.61')

cc = meson.get_compiler('c')
fs = import('fs')
hotorder = find_program('hotorder', required: false)
profile = meson.current_source_dir() / 'hotorder.profile'
mode = '--mode=' + get_option('hotorder_mode')
flags = ['-ffunction-sections']
ordered = false

# For each linker, hotorder's format and the option that reads it. mold has none.
linker = {
  'ld.bfd': ['ld', '--script='],
  'ld.gold': ['gold', '--section-ordering-file='],
  'ld.lld': ['lld', '--symbol-ordering-file='],
  'ld.mold': get_option('b_lto') ? [] : ['mold'],
}.get(cc.get_linker_id(), [])

if get_option('hotorder_variant')
  flags = run_command('hotorder-train', mode, '--cflags', cc.cmd_array(), check: true).stdout().split()
elif not hotorder.found()
  message('hotorder is not installed, so the functions will not be ordered')
elif not fs.exists(profile)
  message('there is no profile', profile, 'so the functions will not be ordered')
elif linker.length() == 0
  message('this linker takes no order, so the functions will not be ordered')
else
  ordered = true
endif
if ordered and get_option('hotorder_mode') == 'blocks'
  # The list's name changes with the profile, and so recompiles.
  list = meson.current_build_dir() / fs.hash(profile, 'md5') + '.blocks'
  notice = run_command('hotorder-link', '--input', profile, '--block-list', list, cc.cmd_array(), check: true)
  if fs.exists(list)
    flags += ['-fbasic-block-address-map', '-fbasic-block-sections=list=' + list]
  else
    message(notice.stderr())
  endif
endif
add_project_arguments(flags, language: 'c')
add_project_link_arguments('-ffunction-sections', language: 'c')

targets = {}
foreach name, part : {
  'steps': {'type': 'shared_library', 'module': 'libsteps.so*', 'sources': 'steps.c'},
  'calc': {'type': 'executable', 'module': 'calc', 'sources': 'calc.c'},
}
  settings = name == 'calc' ? {'link_with': targets['steps']} : {'version': '1.0.0'}
  inputs = {'sources': part['sources']}
  if ordered
    first = build_target(name + '-unordered', target_type: part['type'], kwargs: settings + inputs)
    order = custom_target(input: [profile, first], output: name + '.order',
      command: [hotorder, 'order', '--input', '@INPUT0@', '--binary', '@INPUT1@',
                '--module', part['module'], '--format', linker[0], '--output', '@OUTPUT@'])
    objects = first.extract_all_objects(recursive: true)
    if linker[0] == 'mold'
      inputs = {'link_language': 'c', 'sources': custom_target(input: [order, objects],
        output: name + '-joined.o', command: ['ld.bfd', '-r', '-T', '@INPUT@', '-o', '@OUTPUT@'])}
    else
      inputs = {'objects': objects, 'link_depends': order,
                'link_args': ['-Xlinker', linker[1] + order.full_path()]}
    endif
  endif
  targets += {name: build_target(name, target_type: part['type'], install: true, kwargs: settings + inputs)}
endforeach

if hotorder.found()
  run_target('hotorder-train', command: ['hotorder-train', mode, '--output', profile,
    '--module=calc', '--module=libsteps.so*', '--',
    targets['calc'], '12 square halve negate sign hex decimal'.split()])
endif
