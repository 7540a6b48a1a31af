package toolenv

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
)

// direnv itself decides whether the person has allowed the .envrc, and runs no other.
func (c Command) direnv() (none profile.Changes, err error) {
	if c.Keeps("direnv") {
		return none, nil
	}
	dir := c.dirAsEntered()
	project := files.Nearest(dir, ".envrc")
	if project == "" {
		return none, nil
	}
	direnv := c.program("direnv")
	if direnv == "" {
		return none, nil
	}
	a, err := c.answerTo(question{
		tool:     "direnv",
		project:  project,
		sources:  append(c.direnvSettings(dir), direnv, filepath.Join(project, ".envrc")),
		mayReuse: !c.Keeps("direnv_cache"),
		ask:      func() (answer, error) { return c.askDirenv(direnv, dir) },
	})
	if err != nil {
		const advice = "`direnv exec . COMMAND` waits for it"
		return none, fmt.Errorf("direnv %w, so this command runs without its .envrc; %s", err, advice)
	}
	return a.Additions.changes(c.Env), nil
}

// dirAsEntered keeps the links that PWD has, as direnv does.
func (c Command) dirAsEntered() string {
	entered := c.Env.Get("PWD")
	if entered != c.Dir && filepath.IsAbs(entered) && files.Same(entered, c.Dir) {
		return entered
	}
	return c.Dir
}

// direnvSettings returns the files that shape an answer, and that direnv does not watch.
func (c Command) direnvSettings(dir string) []string {
	config := cmp.Or(c.Env.Get("DIRENV_CONFIG"), c.xdgFolder("XDG_CONFIG_HOME", ".config", "direnv"))
	paths := append(places.Glob(config, "{direnvrc,lib/*.sh}"), filepath.Join(c.Dirs.Home, ".direnvrc"))
	for _, name := range []string{"direnv.toml", "config.toml"} {
		path := filepath.Join(config, name)
		paths = append(paths, path)
		// With this setting, a nearer .env takes the place of the .envrc.
		if text, _ := files.Read(path); bytes.Contains(text, []byte("load_dotenv")) {
			paths = append(paths, filepath.Join(files.Nearest(dir, ".env"), ".env"))
		}
	}
	return paths
}

// askDirenv lets direnv see what it has loaded for the person, so that it runs no .envrc whose result is inherited.
func (c Command) askDirenv(direnv, dir string) (answer, error) {
	out, err := outputOf(dir, c.environ(), direnv, "export", "json")
	if err != nil && !errors.Is(err, errFailed) {
		return answer{}, err
	}
	var wanted export
	_ = json.Unmarshal(out, &wanted)
	watches := wanted.get(watchesVariable)
	if err == nil && watches == "" {
		watches = c.Env.Get(watchesVariable)
	}
	watched, areCurrent := watchedFiles(watches)
	a := answer{Watched: watched, isPassing: !areCurrent}
	// A blocked or failing .envrc gives nothing until one of its files changes, as in a terminal.
	if err == nil {
		a.Additions = c.fillFromDirenv(wanted)
	}
	return a, nil
}
