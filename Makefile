export PATH := $(CURDIR)/.tools/bin:$(PATH)

TEST_TOOLS = git make zsh bash dash fish tmux direnv zoxide starship node npm less man ps timeout ssh-keygen vim patch python3 gpg pinentry-curses shellcheck nfpm zip pwsh
LINT_TOOLS = zsh fish pwsh shellcheck golangci-lint

.PHONY: build test lint test-other-shells test-windows test-agents test-editor bench dist

build:
	go generate ./modules
	scripts/build.sh

test: lint
	scripts/tools.sh $(TEST_TOOLS)
	go test -timeout 30m -parallel 4 ./...

lint:
	scripts/tools.sh $(LINT_TOOLS)
	scripts/lint.sh

# The shell suite again, on bash 4.4, zsh 5.8 and fish 4.
test-other-shells:
	scripts/tools.sh $(TEST_TOOLS) other-shells
	PATH="$(CURDIR)/.tools/other-shells/bin:$$PATH" go test -count 1 -timeout 30m -parallel 4 -skip 'TestInstall|TestUpdate|TestPwsh' ./e2e

# The Windows binary and the Go package under Wine. Needs Linux on amd64.
test-windows:
	scripts/tools.sh wine64 x86_64-w64-mingw32-ld ip unshare
	scripts/test-windows.sh

# Real agent CLIs against a scripted model. Needs Linux, root and micromamba.
test-agents:
	scripts/tools.sh git zsh fish ip unshare bwrap socat zoxide direnv
	go test -count 1 -timeout 60m -parallel 2 -tags agents ./e2e/agents

# Real VS Code. Needs Linux, root, micromamba, and a clone of powerlevel10k in AGENTSH_TEST_P10K.
test-editor:
	scripts/tools.sh git zsh ip unshare chromium code-server
	go test -count 1 -timeout 15m -v -tags editor ./e2e/editor

bench:
	scripts/tools.sh zsh direnv zoxide autoconf pwsh
	go run ./bench $(GROUPS)

dist:
	scripts/dist.sh
