# Behaves as VS Code's script does where agentsh meets it, under the same names.
VSCODE_SHELL_INTEGRATION=1
ZDOTDIR=$USER_ZDOTDIR
source $ZDOTDIR/.zshrc
[[ -n $VSCODE_SHELL_INTEGRATION ]] || return

editor_ran=first
__vsc_precmd() {
  print -n "\e]633;D;$?\a"
  [[ -n $editor_ran ]] || return
  editor_ran= editor_bare=$PS1
  PS1=$'%{\e]633;A\a%}'$PS1$'%{\e]633;B\a%}'
}
__vsc_preexec() {
  editor_ran=yes PS1=$editor_bare
  print -n '\e]633;C\a'
}
precmd_functions+=(__vsc_precmd)
preexec_functions+=(__vsc_preexec)
