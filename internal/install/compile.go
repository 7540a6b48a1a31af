package install

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// compiled returns the path of the zsh hook's parsed form. zsh reads that file
// in the hook's place, unless it is older or comes from another version of zsh.
func (h Hooks) compiled() string { return h.Path("zsh") + ".zwc" }

// compile spares each zsh the parsing of its hook, which is a third of what the
// hook costs a person. If that fails, as it does without zsh, the text serves.
func (h Hooks) compile(script []byte) {
	code, err := zcompile(h.Path("zsh"), script)
	if err == nil {
		err = files.Write(h.compiled(), code, 0o600)
	}
	// Another process may have replaced the hook meanwhile, and zsh compares only whole seconds.
	if err != nil || h.Check("zsh") != nil {
		_ = os.Remove(h.compiled())
	}
}

// zcompile works on a copy in a folder of its own, since zsh writes its output in place.
func zcompile(path string, script []byte) ([]byte, error) {
	dir, err := os.MkdirTemp(filepath.Dir(path), ".compile")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	name := filepath.Base(path)
	if err := os.WriteFile(filepath.Join(dir, name), script, 0o600); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	// Only as sh does zsh leave out /etc/zshenv.
	cmd := exec.CommandContext(ctx, "zsh", "--emulate", "sh", "-fc", `emulate -R zsh && zcompile -UR "$0"`, name)
	cmd.Dir, cmd.Env = dir, []string{}
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, name+".zwc"))
}
