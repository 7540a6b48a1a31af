version: "2"
run:
  build-tags: [agents, conda, editor, packages, themes]
linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, unconvert, unparam]
  settings:
    errcheck:
      exclude-functions: [golang.org/x/sys/windows.CloseHandle]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
