\builtin source "${${${0:#$ZSH_ARGZERO}:-${(%):-%x}}:A:h}/plugin/agentsh.plugin.zsh"
