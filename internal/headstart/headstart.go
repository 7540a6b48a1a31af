// Package headstart fits the runtime to a process that lives for a millisecond,
// before other packages are initialised. It is imported for that effect, and
// runs first because it imports only the runtime.
package headstart

import "runtime"

// never is a variable so that the compiler keeps the frame.
var never int

func init() {
	// Packages os and unique start goroutines, and each would wake another thread.
	runtime.GOMAXPROCS(1)
	reserve(never)
}

// reserve grows the stack once. Each later growth would have to unwind the
// frames above it, and page in their tables.
//
//go:noinline
func reserve(n int) {
	if n > 0 {
		var frame [12 << 10]byte
		frame[n] = 1
		never = int(frame[n/2])
	}
}
