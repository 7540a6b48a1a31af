package git

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// A remote on the network is not asked what it has. Its remote-tracking branches outlive a change of
// its address, so they count only where git has recorded the address that they came from.

// wasClonedFrom reports whether HEAD's reflog starts with a clone from one of the addresses.
func (o objects) wasClonedFrom(addresses []string) bool {
	reflog := o.git.Line("log", "--walk-reflogs", "--no-show-signature", "--format=%gs", "HEAD", "--")
	oldest := reflog[strings.LastIndexByte(reflog, '\n')+1:]
	source, isClone := strings.CutPrefix(oldest, "clone: from ")
	return isClone && isAmong(source, addresses)
}

// lastFetchedFrom returns the objects that the last fetch found at one of the addresses.
func (o objects) lastFetchedFrom(addresses []string) (tips []string) {
	record, _ := files.Read(filepath.Join(o.git.Line("rev-parse", "--absolute-git-dir"), "FETCH_HEAD"))
	for line := range strings.SplitSeq(string(record), "\n") {
		// A line is "OBJECT<tab>MARK<tab>branch 'NAME' of ADDRESS".
		object, rest, _ := strings.Cut(line, "\t")
		_, source, found := strings.Cut(rest, "' of ")
		if found && isAmong(source, addresses) {
			tips = append(tips, object)
		}
	}
	return tips
}

func isAmong(recorded string, addresses []string) bool {
	return slices.ContainsFunc(addresses, func(address string) bool { return bare(address) == bare(recorded) })
}

// bare leaves out what git's records may leave out of an address: the user, the password, and a final ".git".
func bare(address string) string {
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		scheme, rest = "", address
	}
	host, _, _ := strings.Cut(rest, "/")
	rest = rest[strings.IndexByte(host, '@')+1:]
	return scheme + "://" + strings.TrimSuffix(strings.TrimRight(rest, "/"), ".git")
}
