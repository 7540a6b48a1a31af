package files

import "golang.org/x/sys/unix"

// BootID differs after each start of the system.
func BootID() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
}
