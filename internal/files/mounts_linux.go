package files

import "os"

// ReadMounts touches none of them. Without /proc it knows of none.
func ReadMounts() Mounts {
	text, _ := os.ReadFile("/proc/self/mountinfo")
	return parseMountInfo(string(text))
}
