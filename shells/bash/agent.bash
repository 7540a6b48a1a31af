# What bourne/agent.sh needs of bash. It stays within bash 3.2.

# Each option comes with the flags of shopt that give it the wanted value.
function __agentsh_setopt {
	local option undo
	for option; do
		case $option in
		-uo*) [[ -o ${option#* } ]] || continue ;;
		-so*) [[ ! -o ${option#* } ]] || continue ;;
		-u*) builtin shopt -q "${option#* }" 2>/dev/null || continue ;;
		-s*) ! builtin shopt -q "${option#* }" || continue ;;
		esac
		builtin shopt "${option% *}" "${option#* }"
		[[ $option == -s* ]] && undo=-u${option#-s} || undo=-s${option#-u}
		__agentsh_save "builtin shopt $undo" "builtin shopt $option"
	done
}

function __agentsh_options {
	__agentsh_setopt @OPTIONS@
}

function __agentsh_default_options {
	__agentsh_setopt @DEFAULTS@
	[[ -z ${GLOBIGNORE-} ]] || __agentsh_reset GLOBIGNORE ''
}

# An alias called "-" cannot be replayed from a snapshot without an error.
function __agentsh_drop {
	local name text
	__agentsh_any -a || __agentsh_any -A function -X '*agentsh*' || return 0
	for name in - @DROP@; do
		if builtin alias -- "$name" && text=$(builtin alias -- "$name") && __agentsh_drops "$name" "${text#*=}" alias; then
			# In POSIX mode the definition comes without the word "alias".
			text=${text#alias }
			__agentsh_save "builtin alias -- ${text#-- }"
			builtin unalias -- "$name"
		fi
		if __agentsh_has "$name" && text=$(builtin typeset -f -- "$name") && __agentsh_drops "$name" "${text#*\(}" function; then
			__agentsh_save "$text"
			builtin unset -f -- "$name"
		fi
	done >/dev/null 2>&1
}

# Most shells of `bash -c` have nothing to search. A bash without compgen is taken to have.
function __agentsh_any {
	builtin compgen "$@" >/dev/null 2>&1 || [[ $? != 1 ]] || ! builtin shopt -q progcomp 2>/dev/null
}

function __agentsh_has {
	builtin typeset -F -- "$1" >/dev/null
}

function __agentsh_is_builtin {
	builtin enable -- "$1" 2>/dev/null
}

# Aliases are off meanwhile: the saved functions have had theirs expanded already.
function __agentsh_restore {
	local aliased=
	builtin shopt -q expand_aliases && aliased=yes
	builtin shopt -u expand_aliases
	builtin eval "${__agentsh_saved-}"
	[[ -z $aliased ]] || builtin shopt -s expand_aliases
}

function __agentsh_note_functions {
	__agentsh_functions=$'\n'$(builtin compgen -A function -X '*agentsh*')$'\n' || builtin true
}

# The line is split at all that could start a glob too, so that none is left.
function __agentsh_calls_function {
	local word IFS=$' \t\n;&|(){}<>\'"`$=*?['
	builtin eval 'builtin set -- $1'
	# In bash 3, a * of IFS would lose its meaning in the pattern.
	IFS=' '
	for word; do
		[[ -z $word || ${__agentsh_functions-} != *$'\n'"$word"$'\n'* ]] || return 0
	done
	return 1
}

function __agentsh_reset {
	local line
	builtin printf -v line '%s=%q' "$1" "${!1-}"
	__agentsh_save "$line" "$1="
	builtin printf -v "$1" %s "$2"
}
