# fish completion for nvcc-shim

# The finished words from the command on, less the options that every command takes.
function __nvcc_shim_words
    set -l words (commandline -opc)[2..]
    set -l command
    while set -q words[1]
        switch $words[1]
            case --policy --toolkit --set
                set -e words[1]
            case '--policy=*' '--toolkit=*' '--set=*' --json
            case '*'
                printf '%s\n' $words[1]
                if test "$command" = run
                    set -q words[2]; and printf '%s\n' $words[2..]
                    return
                end
                set -q command[1]; or set command $words[1]
        end
        set -e words[1]
    end
end

# Whether the command is one of the arguments; '' stands for none yet.
function __nvcc_shim_in
    set -l words (__nvcc_shim_words)
    contains -- "$words[1]" $argv
end

function __nvcc_shim_takes_options
    set -l words (__nvcc_shim_words)
    test "$words[1]" != run; or not set -q words[2]
end

function __nvcc_shim_build_command
    set -l words (__nvcc_shim_words)[2..]
    test "$words[1]" = --; and set -e words[1]
    set -l line (string escape -- $words) (commandline -ct)
    complete --do-complete="$line"
end

function __nvcc_shim_presets
    set -l program (commandline -opc)[1]
    command $program policy --presets 2>/dev/null | string replace -r ' +' \t
end

set -l keys extends toolkit defines compat intercept threads memory launcher report_version reproducible \
    quiet rules steps.{launcher,jobs,directory,huge_pages} \
    targets.{unsupported,only,require,native,ptx,compact,share} host.{compiler,flags,cccl_headers}
set -l keys $keys=

complete -c nvcc-shim -f

set -l common -c nvcc-shim -n __nvcc_shim_takes_options
complete $common -l policy -rF -a '(__nvcc_shim_presets)' -d 'Lay a policy over the configured ones'
complete $common -l toolkit -rF -d 'The root, the nvcc or the release of a CUDA toolkit'
complete $common -l set -x -a "$keys" -d 'Set one key of the policy'
complete $common -s h -l help -d 'Show the help'

set -l first -c nvcc-shim -n "__nvcc_shim_in ''"
set -l named -c nvcc-shim -n "__nvcc_shim_in '' help"
complete $named -a run -d 'Run a whole build through the shim'
complete $first -l explain -d 'Show what would become of an nvcc call, and why'
complete $named -a mirror -d 'Make a CUDA_HOME whose nvcc is the shim'
complete $named -a env -d 'Print the settings of run, for eval'
complete $named -a targets -d 'Fit a target list to the toolkit'
complete $named -a audit -d 'Show which GPUs can run a file'
complete $named -a doctor -d 'Check the toolkit, compilers, PATH, caches and policy'
complete $named -a report -d 'Show where the last run spent time and memory'
complete $named -a policy -d 'Show the policy in force'
complete $first -a help -d 'Say more about a command'
complete $first -l version -d 'Show the release of nvcc-shim'

complete -c nvcc-shim -n "__nvcc_shim_in '' --explain audit doctor report" -l json -d 'Answer in JSON'
complete -c nvcc-shim -n '__nvcc_shim_in --explain audit policy' -F
complete -c nvcc-shim -n '__nvcc_shim_in run' -a '(__nvcc_shim_build_command)'
complete -c nvcc-shim -n '__nvcc_shim_in mirror' -a '(__fish_complete_directories (commandline -ct))'
complete -c nvcc-shim -n '__nvcc_shim_in mirror' -l update -d 'Keep its toolkit and policy, and read its files again'
complete -c nvcc-shim -n '__nvcc_shim_in env' -l shell -l format -x -a 'sh bash zsh fish github' -d 'The shell to print for'
complete -c nvcc-shim -n '__nvcc_shim_in targets' -a 'all all-major local'
complete -c nvcc-shim -n '__nvcc_shim_in targets' -l format -x -a 'torch cmake nvte paddle cupy gencode' \
    -d 'The tool to spell the list for'
complete -c nvcc-shim -n '__nvcc_shim_in audit' -l require -x -a 'all all-major local' -d 'Fail unless these GPUs are served'
complete -c nvcc-shim -n '__nvcc_shim_in audit' -l no-jit -d 'Demand a cubin for each of them'
complete -c nvcc-shim -n '__nvcc_shim_in audit' -l partial -x -a 'auto allow fail' \
    -d 'Whether to pass a GPU that only some kernels serve'
complete -c nvcc-shim -n '__nvcc_shim_in report' -l all -d 'Every call in the journal, not only the last run'
complete -c nvcc-shim -n '__nvcc_shim_in report' -l trace -rF -d 'Write a trace for Perfetto'
complete -c nvcc-shim -n '__nvcc_shim_in policy' -a '(__nvcc_shim_presets)'
complete -c nvcc-shim -n '__nvcc_shim_in policy' -l presets -d 'List the built-in presets'
complete -c nvcc-shim -n '__nvcc_shim_in policy' -l cures -d 'List the cures of old source'
complete -c nvcc-shim -n '__nvcc_shim_in policy' -l check -rF -d 'Check a policy on its own'
