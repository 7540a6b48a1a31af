package git

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
)

// elsewhere is what a repository's remotes have.
type elsewhere struct {
	// tips are the objects of their refs.
	tips []string
	// stores are the folders of objects of those on this machine, whose tips may never have been fetched.
	stores []string
	// clonedFromHost: the repository is a clone of one that is on the network.
	clonedFromHost bool
}

// elsewhere leaves out a remote that the command deletes too, or any part of which it does.
func (o objects) elsewhere(gone Paths) (e elsewhere) {
	addresses := o.addresses()
	for _, name := range slices.Sorted(maps.Keys(addresses)) {
		if !slices.ContainsFunc(addresses[name], isOnThisMachine) {
			// A clone records the address as it was typed, and a fetch as the settings rewrite it.
			spellings := append(slices.Clone(addresses[name]), o.git.Line("config", "--get", "remote."+name+".url"))
			e.tips = append(e.tips, o.lastFetchedFrom(spellings)...)
			if o.wasClonedFrom(spellings) {
				e.clonedFromHost = true
				e.tips = append(e.tips, o.tips([]string{"refs/remotes/" + name + "/"})...)
			}
			continue
		}
		for _, address := range addresses[name] {
			dir := o.historyAt(address)
			store := places.Real(dir, "objects")
			if dir == "" || gone.touch(dir) || gone.touch(store) {
				continue
			}
			if remote := objectsIn(dir, "", o.git.Env); remote.isWhole(dir) {
				e.tips = append(e.tips, remote.tips(lastingRefs)...)
				e.stores = append(e.stores, store)
			}
		}
	}
	return e
}

// addresses returns where each remote is fetched from and pushed to.
func (o objects) addresses() map[string][]string {
	addresses := map[string][]string{}
	for line := range strings.SplitSeq(o.git.Line("remote", "--verbose"), "\n") {
		name, rest, _ := strings.Cut(line, "\t")
		end := max(strings.LastIndex(rest, " (fetch)"), strings.LastIndex(rest, " (push)"))
		if end > 0 && !slices.Contains(addresses[name], rest[:end]) {
			addresses[name] = append(addresses[name], rest[:end])
		}
	}
	return addresses
}

// isOnThisMachine reads an address as git does: a colon before the first slash means a host.
func isOnThisMachine(address string) bool {
	start, _, _ := strings.Cut(address, "/")
	return start == "file:" || filepath.IsAbs(address) || !strings.Contains(start, ":")
}

// historyAt returns git's folder of the repository at an address on this machine, or "".
func (o objects) historyAt(address string) string {
	path := strings.TrimPrefix(address, "file://")
	for _, name := range []string{path, path + ".git"} {
		switch dir := places.Real(o.root, name); {
		case dir == "":
		case files.Exists(filepath.Join(dir, ".git")):
			return places.SharedHistory(dir)
		case places.IsFolder(filepath.Join(dir, "objects")):
			return dir
		}
	}
	return ""
}

// isWhole is false if the repository lacks a part of its history, or borrows it from another.
func (o objects) isWhole(gitDir string) bool {
	isShallow := files.Exists(filepath.Join(gitDir, "shallow"))
	borrows := files.Exists(filepath.Join(gitDir, "objects", "info", "alternates"))
	isPartial := o.git.Line("config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`) != ""
	return !isShallow && !borrows && !isPartial
}

// variable lets git read the objects of the remotes on this machine.
func (e elsewhere) variable() string {
	return "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + strings.Join(e.stores, string(os.PathListSeparator))
}
