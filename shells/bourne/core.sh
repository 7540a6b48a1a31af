# The functions that every agent's bash and zsh has. Aliases are off while they are read. Claude Code
# replays functions from a snapshot and loses plain variables, so every value that they need is written into them.

# Has the binary look at the environment again; wire.go lists the reasons.
function __agentsh_ask {
	[[ ! -x @BINARY@ ]] || builtin eval "$(AGENTSH_FIRST_PATH=@FIRST_PATH@ @BINARY@ init @SHELL@ --again="$1" --pid="$$" --flags="$-")"
}

# Only the shell itself can turn itself off and on. `set -x` pauses meanwhile.
function agentsh {
	{ local __agentsh_options="$-" __agentsh_code; builtin set +x; } 2>/dev/null
	if [[ $# == 1 && $1 == off && ${AGENT_DETECTED-} == true ]]; then
		[[ ${__agentsh_state-} != "agent $$" ]] || __agentsh_undo
		@DECLARE@__agentsh_mode="${AGENTSH_MODE-}"
		builtin export AGENTSH_MODE=human
		builtin eval "$(@BINARY@ init @SHELL@ --pid="$$")"
	elif [[ $# == 1 && $1 == on && -n ${__agentsh_mode+set} ]]; then
		if [[ -n $__agentsh_mode ]]; then builtin export AGENTSH_MODE="$__agentsh_mode"; else builtin unset -v AGENTSH_MODE; fi
		builtin unset -v __agentsh_mode
		builtin eval "$(AGENTSH_MODE=agent @BINARY@ init @SHELL@ --pid="$$")"
	elif __agentsh_installed agentsh; then
		builtin command agentsh "$@"
	else
		@BINARY@ "$@"
	fi
	{ __agentsh_code=$?; [[ $__agentsh_options != *x* ]] || builtin set -x; return "$__agentsh_code"; } 2>/dev/null
}
