# For a new shell that goes back to its folder once its startup files are done.

function __agentsh_arrive {
	# The files may have run the hooks of cd for their own folder, so those run for this one too.
	[[ -z ${__agentsh_folder-} || $PWD == "$__agentsh_folder" ]] || builtin cd -- "$__agentsh_folder" >/dev/null 2>&1 || builtin true
	builtin unset -v __agentsh_folder
}
