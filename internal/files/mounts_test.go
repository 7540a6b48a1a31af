//go:build unix

package files

import (
	"maps"
	"testing"
)

func TestTheMountsInReach(t *testing.T) {
	got := parseMountInfo(`1 1 8:1 / / rw - ext4 /dev/a rw
2 1 0:2 / /p/old rw - tmpfs x rw
3 2 0:3 / /p/old/deeper rw - tmpfs x rw
4 1 8:1 /p /p rw shared:1 - ext4 /dev/a rw
5 4 8:1 /p/.git /p/.git ro - ext4 /dev/a rw
6 4 8:1 /elsewhere /p/bound rw - ext4 /dev/a rw
7 4 0:7 / /p/my\040share ro,nosuid - fuse.sshfs host: rw
`)
	want := Mounts{"/": {IsLocal: true}, "/p/bound": {IsLocal: true}, "/p/my share": {IsReadOnly: true}}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, c := range [][3]string{
		{"/p", "/p/bound/x", "/p/bound"},
		{"/p/bound", "/p/bound/x", ""},
		{"/p", "/p/boundless", ""},
	} {
		if mount := got.Between(c[0], c[1]); mount != c[2] {
			t.Errorf("between %s and %s lies %q, want %q", c[0], c[1], mount, c[2])
		}
	}
}
