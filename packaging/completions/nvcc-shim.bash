# bash completion for nvcc-shim
# shellcheck shell=bash

_nvcc_shim_words() {
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$*" -- "$cur")
}

_nvcc_shim_policies() {
  _filedir 'y?(a)ml'
  _nvcc_shim_words "$("${words[0]}" policy --presets 2>/dev/null | cut -d' ' -f1)"
}

_nvcc_shim_options() {
  local options='--policy --toolkit --set --help'
  case $command in
    '') options+=' --explain --json --version' ;;
    --explain | doctor) options+=' --json' ;;
    audit) options+=' --require --no-jit --partial --json' ;;
    env) options+=' --shell --format' ;;
    mirror) options+=' --update' ;;
    policy) options+=' --presets --cures --check' ;;
    report) options+=' --all --json --trace' ;;
    targets) options+=' --format' ;;
  esac
  _nvcc_shim_words "$options"
}

# Fails if the previous word takes no value.
_nvcc_shim_value() {
  case $command:$prev in
    *:--policy | *:--check) _nvcc_shim_policies ;;
    *:--toolkit | *:--trace) _filedir ;;
    *:--require) _nvcc_shim_words all all-major local ;;
    *:--partial) _nvcc_shim_words auto allow fail ;;
    env:--shell | env:--format) _nvcc_shim_words sh bash zsh fish github ;;
    *:--format) _nvcc_shim_words torch cmake nvte paddle cupy gencode ;;
    *:--set)
      compopt -o nospace
      _nvcc_shim_words {extends,toolkit,defines,compat,intercept,threads,memory,launcher}= \
        {report_version,reproducible,quiet,rules}= steps.{launcher,jobs,directory,huge_pages}= \
        targets.{unsupported,only,require,native,ptx,compact,share}= host.{compiler,flags,cccl_headers}=
      ;;
    *) return 1 ;;
  esac
}

# Completes words[$1] and what follows it as a command of its own.
_nvcc_shim_build_command() {
  # Unlike `words`, COMP_WORDS is also split at each '='.
  local before seen='' offset=0
  printf -v before %s "${words[@]:0:$1}"
  while ((${#seen} < ${#before} && offset < COMP_CWORD)); do
    seen+=${COMP_WORDS[offset++]}
  done
  _command_offset "$offset"
  return 0
}

_nvcc_shim() {
  # shellcheck disable=SC2034 # _init_completion sets `split`
  local cur prev words cword split command='' i commands='run mirror env targets audit doctor report policy'
  _init_completion -s || return

  for ((i = 1; i < cword; i++)); do
    case $command:${words[i]} in
      *:--policy | *:--toolkit | *:--set) ((i++)) ;;
      :--explain | :[a-z]*) command=${words[i]} ;;
      run:--) _nvcc_shim_build_command $((i + 1)) && return ;;
      run:[!-]*) _nvcc_shim_build_command "$i" && return ;;
    esac
  done

  _nvcc_shim_value && return
  case $command:$cur in
    *:-*) _nvcc_shim_options ;;
    :*) _nvcc_shim_words "$commands" --explain help ;;
    help:*) _nvcc_shim_words "$commands" ;;
    run:*) _nvcc_shim_build_command "$cword" ;;
    --explain:* | audit:*) _filedir ;;
    mirror:*) _filedir -d ;;
    policy:*) _nvcc_shim_policies ;;
    targets:*) _nvcc_shim_words all all-major local ;;
  esac
}

complete -F _nvcc_shim nvcc-shim
