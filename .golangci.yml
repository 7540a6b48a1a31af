version: "2"
run:
  build-tags: [agents, conda, editor, packages, themes]
linters:
  default: standard
  enable: [depguard, errorlint, misspell, nolintlint, unconvert, unparam]
  settings:
    depguard:
      rules:
        install:
          files: ["**/internal/install/*.go"]
          deny:
            - {pkg: github.com/agentsh/agentsh/internal/guard, desc: install is told which programs get a shim}
            - {pkg: github.com/agentsh/agentsh/internal/history, desc: only doctor looks at the history}
    errcheck:
      exclude-functions: [golang.org/x/sys/windows.CloseHandle]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
