package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Setting is what the commands around a command say about the data that it works on.
type Setting struct {
	// words are their own, such as a container's name or a compose file.
	words []string
	// assigned are the NAME=value that they hand on, the innermost last.
	assigned []string
	// inContainer: this process's variables and files are not the command's.
	inContainer bool
}

// Inside returns the setting of a command that outer starts.
func (s Setting) Inside(outer, inner cmdline.Command) Setting {
	own := outer.Argv[:max(1, len(outer.Argv)-len(inner.Argv))]
	if _, isLine := cmdline.LineOf(outer); isLine {
		// The other words of a line belong to other commands.
		own = inner.Assigned
	}
	isContainerTool := slices.Contains(cmdline.ContainerTools, outer.Program())
	s.inContainer = s.inContainer || isContainerTool
	for at, word := range own {
		word = strings.TrimPrefix(word, "--env=")
		isFolder := at > 0 && isAmong(own[at-1], "-w --workdir -v --volume")
		switch {
		case isAssignment(word):
			s.assigned = append(slices.Clip(s.assigned), word)
		// A runner's other words, as in `uv run --group test`, choose no data.
		case isContainerTool && !isFolder, strings.Contains(word, ".env"), nameHas(word, liveWords):
			s.words = append(slices.Clip(s.words), word)
		}
	}
	return s
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && names.IsVariable(name)
}

// databaseURL is the variable in which most frameworks look for their database.
const databaseURL = "DATABASE_URL"

// choosersOf returns the variables by which a program chooses what it works on.
func choosersOf(program string) []string {
	switch program {
	case "rails", "rake":
		return []string{databaseURL, "RAILS_ENV", "RACK_ENV"}
	case "prisma", "drizzle-kit", "sequelize", "sequelize-cli":
		return []string{databaseURL, "NODE_ENV", "APP_ENV"}
	case "manage.py", "django-admin":
		return []string{databaseURL, "DJANGO_SETTINGS_MODULE", "DJANGO_ENV"}
	case "alembic":
		return []string{databaseURL, "ALEMBIC_CONFIG", "APP_ENV", "FLASK_ENV", "ENVIRONMENT", "ENV"}
	case "artisan":
		return []string{"APP_ENV", "DB_CONNECTION", "DB_DATABASE"}
	case "psql":
		return []string{"PGDATABASE", "PGHOST", "PGSERVICE"}
	case "docker", "podman", "docker-compose", "podman-compose":
		return []string{"COMPOSE_PROJECT_NAME", "COMPOSE_FILE"}
	case "terraform", "tofu", "terragrunt":
		return []string{"TF_WORKSPACE"}
	}
	return nil
}

// variablesFor returns the values that a command will find in the variables that choose its data.
func (m matcher) variablesFor(c cmdline.Command, setting Setting) map[string]string {
	// rake takes variables as arguments.
	assigned := slices.Concat(setting.assigned, c.Args())
	inherited := proc.Env(os.LookupEnv)
	if m.Env != nil {
		inherited = proc.EnvOf(m.Env...)
	}
	values := map[string]string{}
	for _, name := range choosersOf(m.program) {
		value := lastValue(assigned, name)
		if value == "" && !setting.inContainer {
			value = inherited.Get(name)
		}
		if value == "" && readsDotEnv(m.program) {
			value = lastValue(linesOf(c.Dir, ".env"), name)
		}
		values[name] = value
	}
	return values
}

// environmentChoosesData reports whether the name of an environment, as in NODE_ENV=test, may lead to other data.
// It does not where the database is spelled out, and the project has nothing else for that name to choose.
func (m matcher) environmentChoosesData(c cmdline.Command, variables map[string]string) bool {
	has := func(pattern string) bool { return c.Dir != "" && len(places.Glob(c.Dir, pattern)) > 0 }
	switch m.program {
	case "prisma", "drizzle-kit":
		return !namesDatabase(variables[databaseURL]) || has(otherDotEnvs)
	case "artisan":
		return variables["DB_DATABASE"] == "" || has(otherDotEnvs)
	case "rails", "rake":
		// An environment's own url outranks the variable.
		isURL := func(line string) bool { return strings.HasPrefix(line, "url:") }
		hasOwnURL := slices.ContainsFunc(linesOf(c.Dir, "config/database.yml"), isURL)
		return !namesDatabase(variables[databaseURL]) || hasOwnURL
	}
	return true
}

// namesDatabase is false of a URL that has only a server.
func namesDatabase(url string) bool {
	_, database, _ := splitURL(url)
	return database != ""
}

// otherDotEnvs matches the files from which a test's environment takes its variables.
const otherDotEnvs = ".env.{test,ci,e2e}*"

func readsDotEnv(program string) bool {
	return slices.Contains([]string{"prisma", "drizzle-kit", "artisan"}, program)
}

func lastValue(assignments []string, name string) (last string) {
	for _, assignment := range assignments {
		if value, found := strings.CutPrefix(assignment, name+"="); found {
			value, _, _ = strings.Cut(value, " #")
			last = strings.Trim(value, `"'; `)
		}
	}
	return last
}

// linesOf returns the lines of a project's small file, without blanks around them and without comments.
func linesOf(dir, name string) (lines []string) {
	if dir == "" {
		return nil
	}
	text, _ := files.ReadText(filepath.Join(dir, name))
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//") {
			lines = append(lines, strings.TrimPrefix(line, "export "))
		}
	}
	return lines
}
