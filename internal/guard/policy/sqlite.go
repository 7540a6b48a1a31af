package policy

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
)

// isRecordedSQLite reports whether a command's database is a SQLite file that a checkpoint holds, or none at all.
func (m matcher) isRecordedSQLite(c cmdline.Command, variables map[string]string) bool {
	if c.Dir == "" {
		return false
	}
	if m.program == "sqlite3" {
		syntax := []string{"-cmd", "-init", "-separator", "-newline", "-nullvalue", "-vfs"}
		for at, arg := range m.args {
			isValue := at > 0 && slices.Contains(syntax, m.args[at-1])
			if !cmdline.IsOption(arg) && !isValue {
				return m.canLose(c.Dir, strings.TrimPrefix(arg, "file:"))
			}
		}
		return true // it works in memory
	}
	if url := variables[databaseURL]; url != "" {
		return m.canLoseURL(c.Dir, url)
	}
	return m.isSetUpForSQLite(c.Dir, variables) && m.isRecorded(c.Dir, c.Dir)
}

func (m matcher) canLoseURL(dir, url string) bool {
	for _, scheme := range []string{"file:", "sqlite:///", "sqlite+aiosqlite:///", "sqlite3:", "sqlite:"} {
		path, found := strings.CutPrefix(url, scheme)
		if !found {
			continue
		}
		// Prisma has read a relative path from the folder of its schema, and from the project's.
		if m.program == "prisma" && !m.canLose(filepath.Join(dir, "prisma"), path) {
			return false
		}
		return m.canLose(dir, path)
	}
	return false
}

// isSetUpForSQLite looks where each framework usually names its database. It then takes the file to lie in the project.
func (m matcher) isSetUpForSQLite(dir string, variables map[string]string) bool {
	var pattern string
	switch m.program {
	case "artisan":
		return variables["DB_CONNECTION"] == "sqlite"
	case "manage.py", "django-admin":
		pattern = "{*/settings.py,*/settings/*.py,settings.py}"
	case "rails", "rake":
		pattern = "config/database.yml"
	case "prisma":
		pattern = "{prisma/*.prisma,prisma/schema/*.prisma,schema.prisma}"
	case "drizzle-kit":
		pattern = "drizzle.config.*"
	case "sequelize", "sequelize-cli":
		pattern = "config/{config,database}.{json,js,cjs}"
	case "alembic":
		pattern = "alembic.ini"
	default:
		return false
	}
	var text string
	for _, path := range places.Glob(dir, pattern) {
		text += strings.ToLower(strings.Join(linesOf(filepath.Split(path)), "\n"))
	}
	namesServer := slices.ContainsFunc([]string{"postg", "mysql", "trilogy"}, func(server string) bool {
		return strings.Contains(text, server)
	})
	return strings.Contains(text, "sqlite") && !namesServer
}

// canLose reports whether the database file at a path is not there, or can be brought back.
func (p *Policy) canLose(dir, path string) bool {
	path, _, _ = strings.Cut(path, "?")
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	path = places.RealAsFarAsItExists(path)
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return true
	}
	// A checkpoint leaves out the largest files when space is short.
	return p.isRecorded(dir, path) && info.Size() < p.recording.MaxSize/2
}

// isRecorded reports whether a path is among what the checkpoints of a command in dir hold.
func (p *Policy) isRecorded(dir, path string) bool {
	project, _ := p.Dirs.RecordedProject(dir)
	if p.recording == nil || project == "" || !files.Within(path, project) {
		return false
	}
	skip := p.Dirs.Skip(p.recording.Skip)
	for ; len(path) > len(project); path = filepath.Dir(path) {
		if skip.Matches(path) || filepath.Base(path) == ".git" {
			return false
		}
		if places.IsFolder(path) && places.IsRebuildable(path, fs.ModeDir) {
			return false
		}
	}
	return true
}
