//go:build unix

package relay

import "os"

// logLimit bounds a job that never stops writing. Its log, and the one before, stay about this size.
const logLimit = 16 << 20

// log is the file for a job's later output.
type log struct {
	path string
	file *os.File
	size int
}

func openLog(path string) (*log, error) {
	l := &log{path: path}
	return l, l.open()
}

func (l *log) open() (err error) {
	l.size = 0
	l.file, err = os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return err
}

// Write never fails, since a full disk is no reason to end the job.
func (l *log) Write(data []byte) (int, error) {
	if l.size >= logLimit {
		_ = l.file.Close()
		_ = os.Rename(l.path, l.path+".old")
		_ = l.open()
	}
	_, _ = l.file.Write(data)
	l.size += len(data)
	return len(data), nil
}
