# The plugin's way when there is no hook yet: find the binary or build it in the checkout, $1, and let it make one.

function __agentsh_first_run {
  \builtin emulate -L zsh
  \builtin local root=$1 binary script
  # A checkout or an archive, a package's /usr/share/agentsh, and then PATH.
  for binary in $root/bin/agentsh ${root:h:h}/bin/agentsh $^path/agentsh $HOME/.local/bin/agentsh; do
    # An unrelated program has the same name, and its output must not be run.
    [[ -f $binary && -x $binary ]] && script=$($binary init zsh 2>/dev/null </dev/null) || \builtin continue
    if [[ $script == *AGENT_DETECTED=* ]]; then
      \builtin print -r -- $script
      \builtin return
    fi
  done
  [[ -o interactive ]] || \builtin return 0
  if [[ ! -f $root/go.mod ]]; then
    \builtin print -ru2 -- "agentsh: the binary is missing. Install agentsh again, or remove the plugin."
  elif ! \builtin whence -p go >/dev/null; then
    \builtin print -ru2 -- "agentsh: Go is needed to build it, once. Install Go (https://go.dev/dl/) and open a new shell, or install an agentsh package."
  else
    \builtin print -ru2 -- "agentsh: building, once, in $root/bin. Go may download modules."
    if \command sh $root/scripts/build.sh >&2 </dev/null; then
      \builtin print -r -- "PATH+=:${(qq)root}/bin"
      $root/bin/agentsh init zsh
    else
      \builtin print -ru2 -- "agentsh: the build failed, so the plugin is off. To try again: $root/install.sh"
    fi
  fi
}
\builtin eval "$(__agentsh_first_run "$1")" || \builtin true
\builtin unset -f __agentsh_first_run
