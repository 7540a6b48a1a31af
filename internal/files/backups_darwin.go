package files

import "golang.org/x/sys/unix"

// skipInTimeMachine sets the attribute that `tmutil addexclusion` does.
func skipInTimeMachine(dir string) {
	const value = `<?xml version="1.0" encoding="UTF-8"?><plist version="1.0"><string>com.apple.backupd</string></plist>`
	_ = unix.Setxattr(dir, "com.apple.metadata:com_apple_backup_excludeItem", []byte(value), 0)
}
