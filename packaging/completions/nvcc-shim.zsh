#compdef nvcc-shim
# nvcc-shim works out the candidates itself.

local -a rows=(${(f)"$(${(Q)words[1]/#\~\//$HOME/} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
local -a described=("${(@)rows[2,-1]/$'\t'/:}")
local -a keys=(${(M)described:#*=}) others=(${described:#*=})
local -i before=$compstate[nmatches]

if [[ $rows[1] == command* ]]; then
  shift ${rows[1]#* } words
  (( CURRENT -= ${rows[1]#* } ))
  _normal
  return
fi
compset -P 1 '--*='
case $rows[1] in
  files) _files ;;
  directories) _files -/ ;;
esac
_describe argument others -- keys -S ''
(( compstate[nmatches] > before ))
