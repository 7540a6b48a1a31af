version: "2"
run:
  build-tags: [agents, editor, themes]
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
