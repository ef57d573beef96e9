# bash completion for nvcc-shim, which works out the candidates itself
# shellcheck shell=bash

_nvcc_shim() {
  # shellcheck disable=SC2034 # _init_completion sets `prev` and `split`
  local cur prev words cword split rows row before seen='' offset=0
  _init_completion -s || return
  mapfile -t rows < <("${words[0]/#\~\//$HOME/}" --complete "${words[@]:1:cword-1}" "${words[cword]}" 2>/dev/null)
  case ${rows[0]-} in
    files) _filedir ;;
    directories) _filedir -d ;;
    command*)
      # Unlike `words`, COMP_WORDS is also split at each '='.
      printf -v before %s "${words[@]:0:${rows[0]#* }}"
      while ((${#seen} < ${#before} && offset < COMP_CWORD)); do seen+=${COMP_WORDS[offset++]}; done
      _command_offset "$offset"
      ;;
  esac
  for row in "${rows[@]:1}"; do
    [[ $row == "$cur"* && $cur != *=* ]] && COMPREPLY+=("${row%%$'\t'*}")
  done
  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}

complete -F _nvcc_shim nvcc-shim
