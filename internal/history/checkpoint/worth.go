package checkpoint

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/places"
)

// Worth says how much a file's versions are missed. It decides what is recorded first, and what is freed last.
type Worth int

const (
	// Built is a build's output.
	Built Worth = iota
	// Bulk is a large file, or one in an ignored folder.
	Bulk
	// Source is all else. So is a small ignored file among others that are not, such as .env.
	Source
)

// buildFolders count only if git ignores them. Any other ignored folder is Bulk, which is kept longer.
var buildFolders = strings.Fields(`build _build dist out target obj coverage Pods DerivedData .build .next .nuxt .output
	.svelte-kit .angular .parcel-cache .turbo .gradle .terraform .dart_tool .zig-cache zig-out .stack-work`)

// IsInBuildFolder reports whether a path with slashes leads through one of those.
func IsInBuildFolder(path string) bool {
	names := strings.Split(path, "/")
	return slices.ContainsFunc(names[:len(names)-1], func(name string) bool { return slices.Contains(buildFolders, name) })
}

// appraiser knows the worth of a project's files.
type appraiser struct {
	// folders has that of the small files in each, by its path with slashes and a final one.
	folders map[string]Worth
}

// appraise asks git which of some folders it ignores. Without git or a repository it ignores none.
func appraise(project string, folders iter.Seq[string]) appraiser {
	a := appraiser{map[string]Worth{}}
	var question strings.Builder
	for folder := range folders {
		if _, isKnown := a.folders[folder]; isKnown || folder == "" {
			continue
		}
		a.folders[folder] = Source
		// git gives up at a path that leads through a link by now.
		if dir := filepath.Join(project, folder); places.RealAsFarAsItExists(dir) == dir {
			question.WriteString("./" + folder + "\x00")
		}
	}
	if question.Len() == 0 || files.RepositoryRoot(project) != project {
		return a
	}
	git := gitcmd.Git{Dir: project, Globals: []string{"-c", "core.fsmonitor=false"}}
	answer, _ := git.AskWith(question.String(), "check-ignore", "--no-index", "--stdin", "-z")
	for _, folder := range gitcmd.Items(answer) {
		folder = strings.TrimPrefix(folder, "./")
		a.folders[folder] = Bulk
		if IsInBuildFolder(folder) {
			a.folders[folder] = Built
		}
	}
	return a
}

// worthOf returns that of a file of some size, in a folder that was asked about.
func (a appraiser) worthOf(folder string, size int64, isTracked bool) Worth {
	worth, isKnown := a.folders[folder]
	if !isKnown || isTracked {
		worth = Source
	}
	if size > small {
		return min(worth, Bulk)
	}
	return worth
}
