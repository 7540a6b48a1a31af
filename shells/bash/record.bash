# What bourne/record.sh needs of bash. The locals have our prefix, so as to hide no variable of the user's.

function __agentsh_list_ours {
	builtin compgen -A function __agentsh_
}

function __agentsh_bundle_helpers {
	local __agentsh_text __agentsh_bundle __agentsh_name __agentsh_before='' IFS=$'\n'
	__agentsh_bundle=$(__agentsh_recall_options)
	__agentsh_text=$(
		for __agentsh_name in $(builtin compgen -A function -X '_[!_]*'); do
			[[ $__agentsh_name == agentsh || $__agentsh_name == __agentsh_* && $__agentsh_name != __agentsh_own_* ]] || builtin typeset -f -- "$__agentsh_name"
		done
	)
	while [[ $__agentsh_bundle != "$__agentsh_before" ]]; do
		__agentsh_before=$__agentsh_bundle
		for __agentsh_name in $(builtin compgen -A function -X '!_[!_]*'); do
			[[ $__agentsh_text$__agentsh_bundle == *"$__agentsh_name"* && $__agentsh_bundle != *$'\n'"$__agentsh_name ()"* ]] || continue
			__agentsh_bundle+=$'\n'$(builtin typeset -f -- "$__agentsh_name")
		done
	done
	__agentsh_bundle+=$'\n'$(__agentsh_recall_variables "$__agentsh_text$__agentsh_bundle")
	builtin eval "function __agentsh_helpers { $__agentsh_bundle"$'\n}' 2>/dev/null
}

# Goes through the plain variables that the text $1 names.
function __agentsh_recall_variables {
	local __agentsh_name
	for __agentsh_name in $(builtin compgen -v -X '*agentsh*'); do
		[[ $1 == *[!A-Za-z0-9_]"$__agentsh_name"[!A-Za-z0-9_]* ]] || continue
		case $(builtin declare -p "$__agentsh_name") in
		'declare -- '* | 'declare -r '*) __agentsh_recall_variable "$__agentsh_name" "${!__agentsh_name-}" ;;
		esac
	done
}
