\builtin source "${${(%):-%x}:A:h}/plugin/agentsh.plugin.zsh"
