package files

import (
	"strings"

	"golang.org/x/sys/unix"
)

// ReadMounts touches none of them.
func ReadMounts() Mounts {
	const spare = 8 // for those that come between the two calls
	count, _ := unix.Getfsstat(nil, unix.MNT_NOWAIT)
	list := make([]unix.Statfs_t, max(count, 0)+spare)
	count, err := unix.Getfsstat(list, unix.MNT_NOWAIT)
	if err != nil {
		return nil
	}
	all := Mounts{}
	for _, one := range list[:count] {
		path := unix.ByteSliceToString(one.Mntonname[:])
		isFUSE := strings.Contains(unix.ByteSliceToString(one.Fstypename[:]), "fuse")
		mount := Mount{IsLocal: one.Flags&unix.MNT_LOCAL != 0 && !isFUSE, IsReadOnly: one.Flags&unix.MNT_RDONLY != 0}
		// What lies in the data volume has two paths, and the table has one of them.
		const dataVolume = "/System/Volumes/Data"
		all[path] = mount
		if rest, isInData := strings.CutPrefix(path, dataVolume+"/"); isInData {
			all["/"+rest] = mount
		} else if path != "/" {
			all[dataVolume+path] = mount
		}
	}
	return all
}
