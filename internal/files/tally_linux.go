package files

import (
	"math"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These are struct fiemap and struct fiemap_extent of <linux/fiemap.h>, which x/sys lacks.
type (
	extentMap struct {
		start, length           uint64
		flags, mapped, count, _ uint32
		extents                 [256]mappedExtent
	}
	mappedExtent struct {
		logical, physical, length uint64
		_                         [2]uint64
		flags                     uint32
		_                         [3]uint32
	}
)

const (
	askForExtents  = 0xC020660B // FS_IOC_FIEMAP
	isLastExtent   = 0x1
	isSharedExtent = 0x2000
)

// sharedExtents returns those of a file that another file has too.
func sharedExtents(path string) (shared []extent) {
	file, err := OpenQuietly(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	for m := (&extentMap{}); ; {
		m.length, m.count = math.MaxUint64, uint32(len(m.extents))
		_, _, failed := unix.Syscall(unix.SYS_IOCTL, file.Fd(), askForExtents, uintptr(unsafe.Pointer(m)))
		if failed != 0 || m.mapped == 0 {
			return shared
		}
		for _, e := range m.extents[:m.mapped] {
			if e.flags&isSharedExtent != 0 {
				shared = append(shared, extent{int64(e.physical), int64(e.physical + e.length)})
			}
			if e.flags&isLastExtent != 0 {
				return shared
			}
			m.start = e.logical + e.length
		}
	}
}
