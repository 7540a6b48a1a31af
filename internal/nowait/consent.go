package nowait

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
)

// npm and corepack ask on a terminal before they download a program, and take a closed
// stdin for a yes. So where one of them would have asked, a variable makes it fail. Where
// the user or the line has said yes or no, that holds.
const (
	npmYes          = "npm_config_yes"
	corepackNetwork = "COREPACK_ENABLE_NETWORK"
	corepackPrompt  = "COREPACK_ENABLE_DOWNLOAD_PROMPT"
)

// consent returns those variables, or false if only the terminal can keep a question from being answered.
func (s *search) consent() (variables []envvar.Variable, possible bool) {
	env := s.line.Env
	if env.Get("CI") != "" {
		return nil, true // neither asks there
	}
	if s.runs("npx", "npm") && !s.hasChosenForNpm() {
		variables = append(variables, envvar.Variable{Name: npmYes, Value: "false"})
	}
	network, hasChosen := env(corepackNetwork)
	switch {
	case !s.corepackWouldAsk() || network == "0":
	case hasChosen:
		return nil, false
	default:
		variables = append(variables, envvar.Variable{Name: corepackNetwork, Value: "0"})
	}
	return variables, true
}

func (s *search) runs(programs ...string) bool {
	return slices.ContainsFunc(programs, func(name string) bool { return s.programs[name] })
}

// corepackWouldAsk knows that corepack asks by default only under the name of a package manager.
func (s *search) corepackWouldAsk() bool {
	prompt := s.line.Env.Get(corepackPrompt)
	switch {
	case strings.Contains(s.line.Text, corepackPrompt+"=0") || strings.Contains(s.line.Text, corepackNetwork):
		return false
	case strings.Contains(s.line.Text, corepackPrompt+"=1"):
		prompt = "1"
	}
	if s.runs("corepack") {
		return prompt == "1"
	}
	return s.runs("yarn", "yarnpkg", "pnpm", "pnpx") && (prompt == "" || prompt == "1")
}

// hasChosenForNpm looks wherever npm does for its setting `yes`.
func (s *search) hasChosenForNpm() bool {
	setting := func(name string) string {
		return s.line.Env.Get("npm_config_"+name) + s.line.Env.Get("NPM_CONFIG_"+strings.ToUpper(name))
	}
	if setting("yes") != "" || strings.Contains(strings.ToLower(s.line.Text), npmYes) {
		return true
	}
	prefix := filepath.Dir(filepath.Dir(places.Real("", shimdir.OnPath("node"))))
	paths := []string{
		filepath.Join(s.line.Env.Get("HOME"), ".npmrc"), setting("userconfig"),
		filepath.Join(prefix, "etc", "npmrc"), "/etc/npmrc", setting("globalconfig"),
	}
	for _, dir := range slices.Compact(s.folders) {
		for ; dir != filepath.Dir(dir) && dir != ""; dir = filepath.Dir(dir) {
			paths = append(paths, filepath.Join(dir, ".npmrc"))
		}
	}
	return slices.ContainsFunc(paths, setsYes)
}

func setsYes(npmrc string) bool {
	text, _ := files.ReadText(npmrc)
	for line := range strings.Lines(string(text)) {
		if key, _, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "yes" {
			return true
		}
	}
	return false
}
