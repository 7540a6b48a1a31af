//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func pages() map[string]string {
	texts := map[string]string{}
	for _, path := range append(must(filepath.Glob(repoRoot+"/docs/*.md")), repoRoot+"/README.md") {
		texts[path] = string(must(os.ReadFile(path)))
	}
	return texts
}

// examples returns a page's fenced blocks in one language.
func examples(page, language string) (blocks []string) {
	text := pages()[repoRoot+"/docs/"+page+".md"]
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func TestTheConfigurationExample(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.configure(examples("configuration", "toml")[0])
		h.rc(shell, initLine(shell))
		p := h.with(asAgent, "EDITOR=nano").open(shell)
		p.until("agent$ ")
		h.equal("the variables", p.ask("echo $NO_COLOR $EDITOR"), "1 nano")
		h.contains(p.enter("terraform destroy"), "deny list")
		h.prints(h.with("CLINE_ACTIVE=1").run("agentsh", "guard", "--", "terraform", "destroy"), "")
		h.equal("a disabled agent", h.with("REPL_ID=1").run("agentsh", "detect").stdout, "")
	})
}

func TestTheGuardAndUpdateExamples(t *testing.T) {
	h := newHome(t)
	ofStore := strings.Join(examples("store", "toml"), "")
	h.configure(examples("guard", "toml")[0] + examples("updating", "toml")[0] + ofStore)
	h.write("work/.git/HEAD", "")
	h.write("work/.agentsh.toml", examples("guard", "toml")[1])
	h.write("photos/2026/a", "")
	for command, want := range map[string]int{"kubectl delete namespace a": 77, "rm -r ~/photos/2026": 77, "make deploy": 77, "git push --force scratch main": 0} {
		line := "agentsh guard -- " + command
		if r := h.run("sh", "-c", line); r.code != want || want == 0 && r.stderr != "" {
			t.Errorf("%s gives %+v", command, r)
		}
		h.prints(h.with("CODEX_CI=1").run("sh", "-c", line), "")
	}
}

func TestTheModuleExamples(t *testing.T) {
	for _, module := range examples("adding-an-agent", "json") {
		h := newHome(t)
		h.write(".config/agentsh/modules/acme.json", module)
		h.prints(h.with("ACME_SESSION=1", "AGENT=acme").run("agentsh", "detect"), "acme\n")
	}
	forEach(t, allShells, func(h *home, shell string) {
		language := pick(shell, "sh", "fish")
		h.write(".config/agentsh/agents/acme."+language, examples("adding-an-agent", language)[0])
		h.prints(h.with("ACME_SESSION=1").script(shell, "echo $AGENTSH_AGENT"), "acme\n")
	})
}

func TestLinksLeadSomewhere(t *testing.T) {
	for path, text := range pages() {
		for _, link := range regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			headings := strings.NewReplacer("`", "", ",", "", " ", "-").Replace(strings.ToLower(pages()[target]))
			if _, err := os.Stat(target); err != nil || link[2] != "" && !strings.Contains(headings, "#-"+link[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", filepath.Base(path), link[0])
			}
		}
	}
}
