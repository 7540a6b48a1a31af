export PATH := $(CURDIR)/.tools/bin:$(PATH)

TEST_TOOLS = git make zsh bash dash fish tmux direnv zoxide node npm less man ps timeout ssh-keygen vim patch python3 gpg gpgconf pinentry-curses shellcheck
LINT_TOOLS = zsh fish shellcheck golangci-lint
# Go's cache of results knows nothing of the shells and tools that the tests start.
GO_TEST = go test -count 1 -timeout 30m -parallel 4
# These tests take long, and do not depend on a shell's version.
NOT_FOR_SHELLS = TestInstall|TestUpdate

.PHONY: build test lint test-conda test-packages test-other-shells test-old-bash test-windows test-agents test-editor bench dist

build:
	go generate ./modules
	scripts/build.sh

# Needs only Go and Debian's packages.
test:
	scripts/tools.sh $(TEST_TOOLS)
	$(GO_TEST) ./...
	@echo 'Not run, each by a target of its own: lint; test-packages (the .deb and the archives);'
	@echo '  test-conda (PowerShell, mise, starship, reftable) and test-other-shells, which need conda-forge; test-old-bash (bash 3.2);'
	@echo '  test-windows (Wine); test-agents and test-editor (real agents, real VS Code).'

lint:
	scripts/tools.sh $(LINT_TOOLS)
	scripts/lint.sh

# PowerShell, mise, the prompt under starship, and a git with reftable. Debian has none of them.
test-conda:
	scripts/tools.sh $(TEST_TOOLS) starship pwsh mise recent-git
	PATH="$(CURDIR)/.tools/recent-git:$$PATH" $(GO_TEST) -run 'Git|Repository' ./internal/history/... ./internal/guard/...
	$(GO_TEST) -tags conda -run 'Pwsh|Mise|Linters|Prompt|EditorsMarks|OtherToolsGoOn' ./shells ./e2e

# Building nfpm takes minutes the first time.
test-packages:
	scripts/tools.sh $(TEST_TOOLS) nfpm zip
	$(GO_TEST) -tags packages -run TestInstallFromPackages ./e2e

# The shell suite again, on bash 4.4, zsh 5.8 and fish 4.
test-other-shells:
	scripts/tools.sh $(TEST_TOOLS) other-shells
	PATH="$(CURDIR)/.tools/other-shells/bin:$$PATH" $(GO_TEST) -skip '$(NOT_FOR_SHELLS)' ./e2e

# The whole bash suite on the bash that OLD_BASH names, such as a Mac's /bin/bash.
test-old-bash:
	@test -x "$(OLD_BASH)" || { echo 'Name a bash, as in: make test-old-bash OLD_BASH=/bin/bash' >&2; exit 2; }
	scripts/tools.sh $(TEST_TOOLS)
	AGENTSH_TEST_BASH="$$(realpath "$(OLD_BASH)")" $(GO_TEST) -skip '$(NOT_FOR_SHELLS)' ./e2e

# The Windows binary and the Go package under Wine. Needs Linux on amd64.
test-windows:
	scripts/tools.sh wine64 x86_64-w64-mingw32-ld ip unshare
	scripts/test-windows.sh

# Real agent CLIs against a scripted model. Needs Linux, root and micromamba.
test-agents:
	scripts/tools.sh git zsh fish ip unshare bwrap socat zoxide direnv mise
	go test -count 1 -timeout 60m -parallel 2 -tags agents ./e2e/agents

# Real VS Code. Needs Linux, root, micromamba, and a clone of powerlevel10k in AGENTSH_TEST_P10K.
test-editor:
	scripts/tools.sh git zsh ip unshare chromium code-server
	go test -count 1 -timeout 15m -v -tags editor ./e2e/editor

bench:
	scripts/tools.sh zsh direnv zoxide autoconf pwsh mise restic sqlite3
	go run ./bench $(GROUPS)

dist:
	scripts/dist.sh
