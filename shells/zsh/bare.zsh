# All that a zsh needs, beside core.sh, while it has no alias, function or option to mend.
# The hook calls the first two: at the end of .zshenv, and if the command goes on to source an rc file.

function __agentsh_start {
	if [[ $1 == agentsh-* ]]; then __agentsh_ask rc; else __agentsh_close; fi
}

function __agentsh_close {
	[[ $__agentsh_seen == @WATCHED@ ]] || __agentsh_ask files
}

function __agentsh_undo {
	builtin eval "$__agentsh_saved"
	builtin unset -v __agentsh_state __agentsh_saved __agentsh_seen
}

builtin typeset -g __agentsh_state="agent $$" __agentsh_seen=@WATCHED@ __agentsh_saved=
builtin export AGENTSH_SHELL_PID="$$"
chpwd_functions+=(__agentsh_entered)
for __agentsh_name in @OPTIONS@; do
	[[ -o $__agentsh_name ]] || __agentsh_saved+="builtin unsetopt $__agentsh_name"$'\n'
	builtin setopt $__agentsh_name
done
builtin unset -v __agentsh_name
