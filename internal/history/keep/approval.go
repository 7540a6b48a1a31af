package keep

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// An approval is an empty file beside the entry of a refusal, named after the command's
// fingerprint. Deleting it is what uses it, and only one process can do that.
const approvalPrefix = ".approved-"

// ApprovalLasts is how long an approval holds.
const ApprovalLasts = 10 * time.Minute

// Fingerprint tells a command in a folder from others. It is too short to give an argument back.
func Fingerprint(dir string, argv []string) string {
	sum := fnv.New64a()
	fmt.Fprintf(sum, "%q %q", dir, argv)
	return fmt.Sprintf("%016x", sum.Sum64())
}

// Approve lets the command of a refusal through once.
func (e *Entry) Approve() error {
	return files.WriteCache(filepath.Join(filepath.Dir(e.folder), approvalPrefix+filepath.Base(e.Fingerprint)), nil)
}

// TakeApproval reports whether there is an approval for the command, and uses it up.
func (s *Store) TakeApproval(fingerprint string) bool {
	for _, root := range s.Roots() {
		path := filepath.Join(root, approvalPrefix+fingerprint)
		if info, err := os.Stat(path); err == nil && os.Remove(path) == nil && time.Since(info.ModTime()).Abs() <= ApprovalLasts {
			return true
		}
	}
	return false
}
