//go:build agents && linux

// Package agents drives real agent CLIs against a scripted model: `make test-agents`.
package agents

import (
	"cmp"
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentsh/agentsh/internal/files"
)

type agent struct {
	Name, Package, Folder, Command string
	// Run, if not empty, holds the flags with which `agentsh run` starts it.
	Run               string
	OpensRedirections bool
	// FromDesktop: no shell starts it.
	FromDesktop bool
	Env         []string
	Files       map[string]string
}

var (
	agents []agent
	// root holds Node and the agents, 3.5 GB, from one run to the next.
	root   = cmp.Or(os.Getenv("AGENTSH_TEST_AGENTS"), filepath.Join(os.TempDir(), "agentsh-agents"))
	binDir = filepath.Join(root, "agentsh")
)

func TestMain(m *testing.M) {
	if text := os.Getenv(jobVariable); text != "" {
		var j job
		check(json.Unmarshal([]byte(text), &j))
		j.inside()
		return
	}
	if os.Geteuid() != 0 {
		log.Fatal("these tests need root, to make namespaces")
	}
	var list struct{ Agent []agent }
	check(toml.Unmarshal(must(os.ReadFile("testdata/agents.toml")), &list))
	agents = list.Agent
	install()
	os.Exit(m.Run())
}

func install() {
	run := func(argv ...string) {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Env = append(os.Environ(), "PATH="+root+"/node/bin:"+os.Getenv("PATH"))
		if out, err := cmd.CombinedOutput(); err != nil {
			log.Fatalf("%q: %v\n%s", argv, err, out)
		}
	}
	missing := func(path string) bool { _, err := os.Stat(filepath.Join(root, path)); return err != nil }
	if missing("node/bin/node") {
		run("micromamba", "create", "--quiet", "--yes", "--prefix", root+"/node", "--override-channels", "--channel", "conda-forge", "nodejs=22")
	}
	for _, a := range agents {
		// The record is written last, so that a broken or outdated install is repeated.
		if record := filepath.Join(a.Folder, "installed", filepath.Base(a.Package)); missing(record) {
			if name, fromConda := strings.CutPrefix(a.Package, "conda-forge/"); fromConda {
				run("micromamba", "create", "--quiet", "--yes", "--prefix", filepath.Join(root, a.Folder), "--override-channels", "--channel", "conda-forge", name)
			} else {
				run(root+"/node/bin/npm", "install", "--silent", "--save-exact", "--prefix", filepath.Join(root, a.Folder), a.Package)
			}
			check(files.Rewrite(filepath.Join(root, record), nil))
		}
	}
	run("sh", "../../scripts/build.sh", binDir)
	run("chmod", "-R", "a+rX", root)
}
