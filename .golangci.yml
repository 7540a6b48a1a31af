version: "2"
run:
  build-tags: [agents, editor, themes]
linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
