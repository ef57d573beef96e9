#compdef nvcc-shim

_nvcc_shim_policies() {
  local -a presets=(${(f)"$(_call_program presets ${(q)program} policy --presets 2>/dev/null)"})
  presets=("${(@)presets/ ##/:}")
  _describe -t presets preset presets
  _files -g '*.y(a|)ml(-.)'
}

_nvcc_shim_keys() {
  local -a keys=(extends toolkit defines compat intercept threads memory launcher report_version reproducible
                 quiet rules steps.{launcher,jobs,directory,huge_pages}
                 targets.{unsupported,only,require,native,ptx,compact,share} host.{compiler,flags,cccl_headers})
  compadd -S = -a keys
}

local program=$words[1] curcontext=$curcontext state state_descr line
local -A opt_args
local json='--json[answer in JSON]' lists='(all all-major local)' shells='(sh bash zsh fish github)'
local -a common=(
  '*--policy=[lay a policy over the configured ones]:policy:_nvcc_shim_policies'
  '*--toolkit=[the root, the nvcc or the release of a CUDA toolkit]:toolkit:_files'
  '*--set=[set one key of the policy]:key:_nvcc_shim_keys'
  '(- *)'{-h,--help}'[show the help]'
)
local -a subcommands=(
  'run:run a whole build through the shim'
  'mirror:make a CUDA_HOME whose nvcc is the shim'
  'env:print the settings of run, for eval'
  'targets:fit a target list to the toolkit'
  'audit:show which GPUs can run a file'
  'doctor:check the toolkit, compilers, PATH, caches and policy'
  'report:show where the last run spent time and memory'
  'policy:show the policy in force'
  'help:say more about a command'
)

# This command looks like an option, so _arguments would not stop at it.
local -i explain=$words[(i)--explain]
if (( explain < CURRENT && explain < $words[(i)run] )); then
  _arguments -S $common $json '!--explain' '*:argument of nvcc:_files'
  return
fi

_arguments -C $common $json \
  '--explain[show what would become of an nvcc call, and why]' \
  '(- *)--version[show the release of nvcc-shim]' \
  '(-)1:command:{_describe -t commands command subcommands}' \
  '(-)*::argument:->arguments' && return
[[ $state == arguments ]] || return 1

curcontext=${curcontext%:*:*}:nvcc-shim-$words[1]:
case $words[1] in
  run) _arguments -S $common '(-)1:command:_command_names -e' '(-)*::argument:_normal' ;;
  mirror) _arguments $common '--update[keep its toolkit and policy, and read its files again]' '1:directory:_files -/' ;;
  env) _arguments $common {--shell,--format}"=[the shell to print for]:shell:$shells" ;;
  targets)
    _arguments $common "*:target:$lists" \
      '--format=[the tool to spell the list for]:format:(torch cmake nvte paddle cupy gencode)'
    ;;
  audit)
    _arguments $common $json "--require=[fail unless these GPUs are served]:targets:$lists" \
      '--no-jit[demand a cubin for each of them]' \
      '--partial=[whether to pass a GPU that only some kernels serve]:verdict:(auto allow fail)' '*:file:_files'
    ;;
  help) subcommands=(${subcommands:#help:*}) && _describe -t commands command subcommands ;;
  doctor) _arguments $common $json ;;
  report)
    _arguments $common $json '--all[every call in the journal, not only the last run]' \
      '--trace=[write a trace for Perfetto]:file:_files'
    ;;
  policy)
    _arguments $common '--presets[list the built-in presets]' '--cures[list the cures of old source]' \
      '*--check=[check a policy on its own]:policy:_nvcc_shim_policies' '1:policy:_nvcc_shim_policies'
    ;;
esac
