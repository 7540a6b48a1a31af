# The .deb. dist.sh runs nfpm inside an unpacked archive.
name: agentsh
arch: ${ARCH}
version: ${VERSION}
version_schema: none
section: shells
maintainer: The agentsh maintainers
license: MIT
description: |
  Plain shell that never waits, for AI coding agents
  Detects whether an agent drives the shell, and leaves a person's alone.
  Each user runs "agentsh setup" once.
contents:
  - { src: bin/agentsh, dst: /usr/bin/agentsh }
  - { src: bin/agentsh-update, dst: /usr/bin/agentsh-update }
  - { src: agentsh.plugin.zsh, dst: /usr/share/agentsh/agentsh.plugin.zsh }
  - { src: plugin, dst: /usr/share/agentsh/plugin, type: tree }
  - { src: completions/agentsh.bash, dst: /usr/share/bash-completion/completions/agentsh }
  - { src: completions/_agentsh, dst: /usr/share/zsh/vendor-completions/_agentsh }
  - { src: completions/agentsh.fish, dst: /usr/share/fish/vendor_completions.d/agentsh.fish }
  - { src: ../agentsh.1.gz, dst: /usr/share/man/man1/agentsh.1.gz }
  - { src: LICENSE, dst: /usr/share/doc/agentsh/copyright }
  - { src: README.md, dst: /usr/share/doc/agentsh/README.md }
  - { src: docs, dst: /usr/share/doc/agentsh/docs, type: tree }
