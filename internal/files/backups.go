package files

import (
	"os"
	"path/filepath"
)

// CacheSignature starts a real CACHEDIR.TAG, by that file's specification.
const CacheSignature = "Signature: 8a477f597d28d172789f06886806bc55"

// SkipInBackups marks a folder for restic, borg and tar, if they are told to leave out caches, and for Time Machine.
func SkipInBackups(dir string) {
	const text = CacheSignature + "\n# agentsh keeps short-lived copies of your files here, secrets included.\n"
	if tag := filepath.Join(dir, "CACHEDIR.TAG"); !Exists(tag) {
		skipInTimeMachine(dir)
		_ = os.WriteFile(tag, []byte(text), 0o600)
	}
}
