package files

// BootID differs after each start of the system.
func BootID() string {
	const length = 36
	return string(Head("/proc/sys/kernel/random/boot_id", length))
}
