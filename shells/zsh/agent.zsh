# What bourne/agent.sh needs of zsh.
#
# `emulate -L` shields a function from the user's options, and takes back every
# option that it or its callees set. The functions without it are those above a
# setopt, and are written to work under any option.

function __agentsh_setopt {
	local option
	for option; do
		[[ ! -o $option ]] || continue
		builtin setopt "$option"
		__agentsh_save "builtin unsetopt $option" "builtin setopt $option"
	done
}

function __agentsh_options {
	__agentsh_setopt @OPTIONS@
}

function __agentsh_default_options {
	__agentsh_setopt @DEFAULTS@
}

function __agentsh_reset {
	builtin emulate -L zsh
	__agentsh_save "builtin typeset -g $1=${(qq)${(P)1}}" "builtin typeset -g $1=${(qq)2}"
	builtin typeset -g $1=$2
}

function __agentsh_note_functions {
	builtin emulate -L zsh
	builtin typeset -g __agentsh_functions=${(j: :)${${(k)functions}:#*agentsh*}}
}

function __agentsh_calls_function {
	builtin emulate -L zsh
	local -a words=(${=1//[^[:alnum:]_.:+-]/ }) own=(${=__agentsh_functions})
	[[ -n ${own:*words} ]]
}

function __agentsh_drop {
	builtin emulate -L zsh
	local name
	local -a names=(@DROP@) keep=(@KEEP@)
	builtin typeset -ga chpwd_functions
	(($chpwd_functions[(I)__agentsh_entered])) || chpwd_functions+=(__agentsh_entered)
	for name in ${${(k)aliases}:*names}; do
		__agentsh_drops $name "$aliases[$name]" alias || continue
		__agentsh_save "builtin alias -- ${(qq)name}=${(qq)aliases[$name]}"
		builtin unalias -- $name
	done
	for name in ${${(k)galiases}:|keep}; do
		__agentsh_drops $name rm alias || builtin true
		__agentsh_save "builtin alias -g -- ${(qq)name}=${(qq)galiases[$name]}"
		builtin unalias -- $name
	done
	for name in ${${(k)functions}:*names}; do
		__agentsh_drops $name "$functions[$name]" function || continue
		__agentsh_save "function ${(qq)name} {"$'\n'$functions[$name]$'\n}'
		builtin unfunction -- $name
	done
}

function __agentsh_has {
	[[ ${+functions[$1]} == 1 ]]
}

function __agentsh_is_builtin {
	[[ ${+builtins[$1]} == 1 ]]
}

# Aliases are off meanwhile: the saved functions have had theirs expanded already.
function __agentsh_restore {
	local aliased=no_aliases
	[[ ! -o aliases ]] || aliased=aliases
	builtin unsetopt aliases
	builtin eval "${__agentsh_saved-}"
	builtin setopt "$aliased"
}
