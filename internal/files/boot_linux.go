package files

import "sync"

// BootID differs after each start of the system.
var BootID = sync.OnceValue(func() string {
	const length = 36
	return string(Head("/proc/sys/kernel/random/boot_id", length))
})
