# What bourne/record.sh needs of zsh. The locals have our prefix, so as to hide no variable of the user's.

function __agentsh_list_ours {
	builtin emulate -L zsh
	builtin print -l -- ${(k)functions[(I)__agentsh_*]}
}

function __agentsh_bundle_helpers {
	builtin emulate -L zsh +o aliases
	local __agentsh_name __agentsh_text __agentsh_all __agentsh_bundle="$(__agentsh_recall_options)"
	local -a __agentsh_left=(${(k)functions[(I)_[^_]*]})
	local -a __agentsh_found=(${${(k)functions}:#(_[^_]*|__agentsh_*|agentsh)} ${(k)functions[(I)__agentsh_own_*]})
	while (($#__agentsh_found)); do
		__agentsh_text=
		for __agentsh_name in $__agentsh_found; do __agentsh_text+=$functions[$__agentsh_name]$'\n'; done
		__agentsh_all+=$__agentsh_text
		__agentsh_found=()
		for __agentsh_name in $__agentsh_left; do
			# Completions are loaded on demand, and would be gone after the snapshot.
			[[ $__agentsh_text == *$__agentsh_name* && $functions[$__agentsh_name] != *'builtin autoload -X'* ]] || continue
			__agentsh_found+=($__agentsh_name)
			__agentsh_bundle+=$'\n'"function ${(qq)__agentsh_name} {"$'\n'$functions[$__agentsh_name]$'\n}'
		done
		__agentsh_left=(${__agentsh_left:|__agentsh_found})
	done
	functions[__agentsh_helpers]=$__agentsh_bundle$'\n'$(__agentsh_recall_variables "$__agentsh_all")
}

# Goes through the plain variables that the text $1 names.
function __agentsh_recall_variables {
	local __agentsh_name IFS=$IFS$'$\{}()[]<>"\'#%+-=:;,./!?*@^~|&\\'
	local -a __agentsh_words=(${=1})
	for __agentsh_name in ${${${(k)parameters}:#*agentsh*}:*__agentsh_words}; do
		[[ $parameters[$__agentsh_name] == scalar(|-readonly) ]] || continue
		__agentsh_recall_variable $__agentsh_name "${(P)__agentsh_name}"
	done
}
