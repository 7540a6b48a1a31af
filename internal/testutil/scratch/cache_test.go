package scratch

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestGoDoesNotCacheAPackageThatAsksSo(t *testing.T) {
	helper, err := os.ReadFile("cache.go")
	Equal(t, "the error", err, nil)
	for statement, isCached := range map[string]bool{"": true, "NeverCache()": false} {
		h := New(t, "")
		h.Write("go.mod", "module example.invalid/scratch\n\ngo 1.24\n")
		h.Write("cache.go", string(helper))
		h.Write("a_test.go", "package scratch\nimport \"testing\"\nfunc init() {"+statement+"}\nfunc TestA(*testing.T) {}\n")
		goTest(t, h.Dir)
		Equal(t, "whether it is cached with {"+statement+"}", strings.Contains(goTest(t, h.Dir), "(cached)"), isCached)
	}
}

// goTest keeps this process's environment, which names Go's cache.
func goTest(t *testing.T, dir string) string {
	cmd := exec.Command("go", "test", "-vet=off", ".")
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GOFLAGS=-buildvcs=false", "GOWORK=off")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}
