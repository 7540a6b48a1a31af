# agentsh for oh-my-zsh, antidote, zinit and a plain `source`. Every word here costs time.
\builtin typeset -g __agentsh_root="${${${0:#$ZSH_ARGZERO}:-${(%):-%x}}:a:h:h}" __agentsh_hook='(N-.U^IW)'
[[ ! -e $__agentsh_root/agents ]] || \builtin source "$__agentsh_root/plugin/modules.zsh"
[[ ! -x $__agentsh_root/bin/agentsh || $PATH == *"$__agentsh_root/bin"* ]] || PATH+=:$__agentsh_root/bin
# The qualifiers pass over a hook that others can write.
[[ ! -o bare_glob_qual || -o sh_glob || ! -o glob ]] ||
  for __agentsh_hook in "${XDG_STATE_HOME:-${HOME-}/.local/state}/agentsh/hook.zsh"$~__agentsh_hook; do \builtin source "$__agentsh_hook" agentsh-plugin; done
[[ ${__agentsh_state-} == *" $$" ]] || \builtin source "$__agentsh_root/plugin/first-run.zsh"
\builtin unset __agentsh_root __agentsh_hook
