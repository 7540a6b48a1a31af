# An agent's POSIX sh. It has no hook before a prompt, and no way to list functions.
export AGENTSH_SHELL_PID="$$"
for __agentsh_name in @DROP@; do
	if [ "$__agentsh_name" = git ]; then
		if \alias git | \sed 's/^[^=]*=//' | \grep -Eq @RUNS_GIT@; then \unalias git; fi
	elif [ "$__agentsh_name" != rm ]; then
		\unalias "$__agentsh_name"
	elif \alias rm >/dev/null && \alias rm | \sed 's/^[^=]*=//' | \grep -E @RUNS_RM@ | \grep -qv @TRASH@; then
		\unalias rm
	fi
done 2>/dev/null
unset __agentsh_name
if [ @PLAIN_PROMPT@ = 1 ]; then __agentsh_ps1=@PROMPT@ PS1='$__agentsh_ps1' PS2='> '; fi
if [ -n @HISTORY@ ]; then HISTFILE=@HISTORY@; fi
if [ @NO_INPUT@ = 1 ] && [ -t 0 ]; then exec </dev/null; fi
