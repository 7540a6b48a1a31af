# The opening of zsh's hook, which is read from the plugin or from a block that
# `agentsh setup` wrote. bourne/hook.sh follows. Neither loads a module of zsh:
# each costs more than the whole hook.

# In a sourced file, zsh traces to a copy of stderr, which no redirection reaches.
@PAUSE_TRACE@

# A plugin manager reads this inside a function, where warn_create_global would
# complain of variables that were not declared.
{
	\builtin typeset -g __agentsh_kind=script __agentsh_next= __agentsh_name= __agentsh_word=
	# Commands on a pipe may be a harness's.
	[[ -n ${ZSH_SCRIPT+set} ]] || __agentsh_kind=doubtful
	[[ ! -o interactive && -z ${ZSH_EXECUTION_STRING+set} && ${1-} != agentsh-plugin ]] || __agentsh_kind=command
	[[ ! -o interactive || -z ${TTY-} ]] || __agentsh_kind=terminal
	# A shell that only runs `agentsh event` would else start the binary twice.
	[[ ${ZSH_EXECUTION_STRING-} != @EVENT@ ]] || __agentsh_kind=script
} 2>/dev/null
