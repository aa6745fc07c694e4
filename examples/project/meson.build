# SPDX-License-Identifier: MIT
project('calc', 'c', meson_version: '>= 0.61')

cc = meson.get_compiler('c')
fs = import('fs')
hotorder = find_program('hotorder', required: false)
profile = meson.current_source_dir() / 'hotorder.profile'
mode = get_option('hotorder_mode')
pack = get_option('hotorder_pack') ? ['--pack-relocations'] : []
flags = ['-ffunction-sections']
ordered = false
ordering = {}

if mode == 'auto' and hotorder.found()
  mode = run_command('hotorder-train', '--default-mode', cc.cmd_array(), check: true).stdout().strip()
endif
train = ['hotorder-train', '--mode', mode]

if get_option('hotorder_variant')
  flags = run_command(train, '--cflags', cc.cmd_array(), check: true).stdout().split()
elif not hotorder.found()
  message('hotorder is not installed, so the functions will not be ordered')
elif not fs.exists(profile)
  message('there is no profile', profile, 'so the functions will not be ordered')
else
  ordered = true
endif
if ordered or (pack != [] and hotorder.found())
  # Meson has no launcher for links, so the compiler is given a script in its linker's name.
  # Its path changes with its options, and so relinks.
  linker = cc.get_linker_id()
  scripts = meson.current_build_dir() / 'hotorder-linker' + ''.join(pack)
  real_linker = run_command(cc.cmd_array(), '-print-prog-name=' + linker, check: true).stdout().strip()
  run_command('bash', '-c', '''mkdir -p "${0%/*}" &&
      printf '#!/bin/bash\nexec %s "$@"\n' "${*@Q}" >"$0" && chmod +x "$0"''',
    scripts / linker, hotorder.full_path(), 'link', '--input', profile, pack, real_linker, check: true)
  ordering = {'link_depends': ordered ? files('hotorder.profile') : [],
              'link_args': ['-B' + scripts, '-fuse-ld=' + linker.split('.')[1]]}
endif
if ordered and mode == 'blocks'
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

steps = shared_library('steps', 'steps.c', version: '1.0.0', install: true, kwargs: ordering)
calc = executable('calc', 'calc.c', link_with: steps, install: true, kwargs: ordering)

if hotorder.found()
  run_target('hotorder-train', command: [train, '--output', profile, '--',
    calc, '12 square halve negate sign hex decimal'.split()])
endif
