package files

import (
	"sync"

	"golang.org/x/sys/unix"
)

// BootID differs after each start of the system.
var BootID = sync.OnceValue(func() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
})
