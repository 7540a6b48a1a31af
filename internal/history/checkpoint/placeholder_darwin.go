package checkpoint

import "golang.org/x/sys/unix"

func (openDir) isPlaceholder(stat *unix.Stat_t) bool { return stat.Flags&unix.SF_DATALESS != 0 }
