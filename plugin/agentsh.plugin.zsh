# agentsh for oh-my-zsh, antidote, zinit and a plain `source`. Every word here costs time.
function {
  [[ ! -e $1/agents ]] || \builtin source "$1/plugin/modules.zsh" "$1"
  [[ ! -x $1/bin/agentsh || $PATH == *"$1/bin"* ]] || PATH+=:$1/bin
  # The qualifiers pass over a hook that others can write; zsh prefers its .zwc.
  [[ ! -o bare_glob_qual || -o sh_glob || ! -o glob ]] ||
  for 2 in "${XDG_STATE_HOME:-${HOME-}/.local/state}/agentsh/hook.zsh"$~2; do
    [[ -e $2.zwc && ! ( -f $2.zwc && -O $2.zwc ) ]] || \builtin source "$2" agentsh-plugin
  done
  [[ ${__agentsh_state-} == *" $$" ]] || \builtin source "$1/plugin/first-run.zsh" "$1"
} "${${${0:#$ZSH_ARGZERO}:-${(%):-%x}}:A:h:h}" '(N-.U^IW)'
