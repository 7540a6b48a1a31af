# What a new shell does once its startup files are done, if there is anything to do.

function __agentsh_arrive {
	# The files may have run the hooks of cd for their own folder, so those run for this one too.
	[[ -z ${__agentsh_folder-} || $PWD == "$__agentsh_folder" ]] || builtin cd -- "$__agentsh_folder" >/dev/null 2>&1 || builtin true
	builtin unset -v __agentsh_folder
	__agentsh_add_tools
}

# They come last, and only now: a startup file that finds its folder on PATH would not put that first.
function __agentsh_add_tools {
	local folder
	for folder in '' @TOOLS@; do
		[[ -z $folder || :${PATH-}: == *:"$folder":* ]] || PATH=${PATH:+$PATH:}$folder
	done
}
