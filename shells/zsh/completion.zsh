#compdef agentsh
# Completions for agentsh. Each row of the table is "COMMAND SPECIFICATION".
function _agentsh {
  local -a subcommands=(
    @COMMANDS@
  ) table=(
    @TABLE@
  )
  if (( CURRENT == 2 )); then
    _describe command subcommands
  else
    shift words
    (( CURRENT-- ))
    _arguments -S ${${(M)table:#$words[1] *}#* }
  fi
}

# Autoloaded from fpath, or evaluated.
if [[ ${funcstack[1]-} == _agentsh ]]; then
  _agentsh "$@"
elif (( $+functions[compdef] )); then
  compdef _agentsh agentsh
fi
