package toolenv

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentsh/agentsh/internal/files"
)

// A mise config can run commands and read any file. Its answer is reused only if all that
// it holds is known here to do neither, so whatever mise learns later has it asked each time.

// plainSettings make mise read no further file. Each is a key of [settings], and after MISE_ a variable.
var plainSettings = []string{
	"shell", "env", "experimental", "trusted_config_paths", "offline", "yes", "quiet", "color", "jobs",
	"lockfile", "status", "auto_install", "not_found_auto_install", "github_token", "config_dir",
	"data_dir", "state_dir", "cache_dir", "system_dir",
}

// inertTables have no bearing on the environment.
var inertTables = []string{"tasks", "task_config", "min_version", "hooks", "shell_alias", "redactions"}

// plainTemplate matches one that only names the config's folder, or a variable.
var plainTemplate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{ *(config_root|env\.\w+) *\}\}`)
})

// inputsOf returns the files that mise reads besides its configs, and whether those are all.
func (c Command) inputsOf(found miseFiles) (inputs []string, areAll bool) {
	for _, entry := range c.environ() {
		setting, isMises := strings.CutPrefix(strings.ToLower(nameOf(entry)), "mise_")
		if isMises && !slices.Contains(plainSettings, setting) && !strings.HasSuffix(setting, "_version") {
			return nil, false
		}
	}
	inputs = slices.Clone(found.versions)
	for _, file := range slices.Concat(found.local, found.general) {
		if file.isPlainList() {
			continue
		}
		dotenvs, isPlain := readConfig(file.path)
		if !isPlain {
			return nil, false
		}
		for _, path := range dotenvs {
			path = c.Dirs.Expand(path)
			if !filepath.IsAbs(path) {
				path = filepath.Join(file.root, path)
			}
			inputs = append(inputs, path)
		}
	}
	return inputs, true
}

// readConfig returns the files of variables that a config names, and whether the rest of it is plain.
func readConfig(path string) (dotenvs []string, isPlain bool) {
	var config map[string]any
	text, err := files.Read(path)
	if err != nil || toml.Unmarshal(text, &config) != nil {
		return nil, false
	}
	for name, value := range config {
		table, isTable := value.(map[string]any)
		switch {
		case slices.Contains(inertTables, name):
			isPlain = true
		case name == "tools" && isTable:
			isPlain = arePlain(table)
		case name == "settings" && isTable:
			isPlain = hasOnly(table, plainSettings...)
		case name == "env" && isTable:
			dotenvs, isPlain = readEnvTable(table)
		default:
			isPlain = false
		}
		if !isPlain {
			return nil, false
		}
	}
	return dotenvs, true
}

func readEnvTable(env map[string]any) (dotenvs []string, isPlain bool) {
	directives, _ := env["_"].(map[string]any)
	delete(env, "_")
	if !arePlain(env) || !arePlain(directives) || !hasOnly(directives, "path", "file") {
		return nil, false
	}
	for _, item := range itemsOf(directives["file"]) {
		path, isText := item.(string)
		if !isText || strings.ContainsAny(path, "*?[{$") {
			return nil, false
		}
		dotenvs = append(dotenvs, path)
	}
	return dotenvs, true
}

// arePlain is true of a table without options, and without templates that could run or read anything.
func arePlain(table map[string]any) bool {
	for _, value := range table {
		if slices.ContainsFunc(itemsOf(value), mayAct) {
			return false
		}
	}
	return true
}

func mayAct(item any) bool {
	switch item := item.(type) {
	case bool, int64:
		return false
	case string:
		return hasTemplate([]byte(item)) && hasTemplate(plainTemplate().ReplaceAll([]byte(item), nil))
	}
	return true
}

func itemsOf(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

func hasOnly(table map[string]any, keys ...string) bool {
	for key := range table {
		if !slices.Contains(keys, key) {
			return false
		}
	}
	return true
}
