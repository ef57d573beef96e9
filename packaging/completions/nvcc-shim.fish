# fish completion for nvcc-shim, which works out the candidates itself

function __nvcc_shim
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l rows (command $words[1] --complete $words[2..] "$word" 2>/dev/null)
    set -l option (string match -r -- '^--[^=]*=' "$word")
    set -l value (string replace -r -- '^--[^=]*=' '' "$word")
    switch "$rows[1]"
        case files
            set -a rows (__fish_complete_path "$value")
        case directories
            set -a rows (__fish_complete_directories "$value")
        case 'command *'
            set -e words[1..(string split -f2 ' ' $rows[1])]
            complete --do-complete=(string join -- ' ' (string escape -- $words) "$word")
    end
    string join \n -- "$option"$rows[2..]
end

complete -c nvcc-shim -f -a '(__nvcc_shim)'
