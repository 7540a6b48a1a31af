# The frame of an agent's script. Aliases would be expanded inside the functions,
# and `set -a` would export them.
__agentsh_flags=$-
\builtin shopt -q expand_aliases && __agentsh_flags+=:aliased
\builtin shopt -u expand_aliases
\builtin set +a
@FUNCTIONS@
__agentsh_state="agent $$" __agentsh_skip_rc=@SKIP_RC@
builtin export AGENTSH_SHELL_PID="$$"
__agentsh_note_environment
__agentsh_start @AT@
((!@REPLAYS@)) || __agentsh_await_snapshot
# bash hides the DEBUG trap from functions and nested files, so only the rc file's own
# top level can tell that none is set. VS Code adds its own once the file is read.
if [[ $- == *i* && ${#BASH_SOURCE[@]} == 1 && ${FUNCNAME[0]-source} == source && -z ${__agentsh_prompted-}${VSCODE_SHELL_INTEGRATION-} && -z $(builtin trap -p DEBUG) ]]; then
	builtin trap '[[ -n ${__agentsh_state-} ]] && __agentsh_watch "${BASH_SOURCE[0]-}" "$_" || builtin trap - DEBUG' DEBUG
	__agentsh_shield
fi
[[ ${__agentsh_flags%:*} != *a* ]] || builtin set -a
[[ $__agentsh_flags != *:aliased ]] || builtin shopt -s expand_aliases
\builtin unset -v __agentsh_flags
