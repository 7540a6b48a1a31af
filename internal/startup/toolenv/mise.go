package toolenv

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/startup/profile"
)

// mise is asked offline, and installs nothing.
func (c Command) mise() (none profile.Changes, err error) {
	if c.Keeps("mise") {
		return none, nil
	}
	mise := c.program("mise")
	if mise == "" {
		return none, nil
	}
	project := c.miseProject()
	if project == "" {
		return none, nil
	}
	added, err := c.fillFromMise(mise, project)
	if err != nil {
		const advice = "`mise exec -- COMMAND` waits for it"
		return none, fmt.Errorf("mise %w, so this command runs without its environment; %s", err, advice)
	}
	return added.changes(c.Env), nil
}

func (c Command) fillFromMise(mise, project string) (additions, error) {
	found := c.findMiseFiles()
	about := question{tool: "mise", project: project, sources: append(found.configs(), mise), state: c.miseState()}
	if guarded := c.needingTrust(found); len(guarded) > 0 {
		trust := about
		trust.topic = "trust"
		// If mise keeps its state elsewhere, the end of a trust would go unnoticed.
		trust.mayReuse = files.Exists(c.miseStateFolder())
		trust.ask = func() (answer, error) { return c.askTrust(mise, guarded) }
		a, err := c.answerTo(trust)
		if err != nil || !a.Trusted {
			return nil, err
		}
	}
	inputs, areAll := c.inputsOf(found)
	env := about
	env.topic = "env"
	env.state = slices.Concat(about.state, inputs)
	env.mayReuse = areAll
	env.ask = func() (answer, error) { return c.askMise(mise) }
	a, err := c.answerTo(env)
	return a.Additions, err
}

func (c Command) askMise(mise string) (answer, error) {
	out, err := outputOf(c.Dir, append(c.environ(), "MISE_OFFLINE=1", "MISE_YES=0"), mise, "env", "--json")
	if err != nil && !errors.Is(err, errFailed) {
		return answer{}, err
	}
	var wanted export
	if err != nil || json.Unmarshal(out, &wanted) != nil {
		return answer{isPassing: true}, nil
	}
	return answer{Additions: fill(c.Env, wanted, nil)}, nil
}

// askTrust asks with few variables: mise trusts every file where it sees one of a CI system.
func (c Command) askTrust(mise string, guarded []miseFile) (answer, error) {
	environ := slices.DeleteFunc(c.environ(), func(entry string) bool { return !bearsOnTrust(nameOf(entry)) })
	out, err := outputOf(c.Dir, append(environ, "NO_COLOR=1"), mise, "trust", "--show")
	if errors.Is(err, errFailed) {
		return answer{isPassing: true}, nil
	}
	isTrusted := c.trusts(string(out), guarded)
	// In mise's paranoid mode, a renewed trust changes none of the folders that are watched.
	return answer{Trusted: isTrusted, isPassing: !isTrusted}, err
}

func bearsOnTrust(name string) bool {
	if name == "MISE_YES" || name == "MISE_CI" {
		return false
	}
	return name == "HOME" || name == "PATH" || strings.HasPrefix(name, "XDG_") || strings.HasPrefix(name, "MISE_")
}

// trusts reads the lines of `mise trust --show`. They name folders, or files in mise's paranoid
// mode. One with only a plain .tool-versions is listed as untrusted too, which does not count.
func (c Command) trusts(shown string, guarded []miseFile) bool {
	lines := strings.Split(strings.TrimSpace(shown), "\n")
	var trusted []string
	for _, line := range lines {
		if path, isTrusted := strings.CutSuffix(line, ": trusted"); isTrusted {
			trusted = append(trusted, filepath.FromSlash(c.Dirs.Expand(path)))
		}
	}
	if len(trusted) == len(lines) {
		return true
	}
	return !slices.ContainsFunc(guarded, func(file miseFile) bool {
		return !slices.ContainsFunc(trusted, file.isNamedBy)
	})
}
