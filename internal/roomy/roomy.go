// Package roomy grows the main goroutine's stack once, before other packages
// are initialised. Each later growth would have to unwind the frames above it,
// and page in their tables: a tenth of the time that an empty program takes.
//
// It is imported for that effect, and runs first because it imports nothing.
package roomy

// never is a variable so that the compiler keeps the frame.
var never int

func init() { reserve(never) }

//go:noinline
func reserve(n int) {
	if n > 0 {
		var frame [12 << 10]byte
		frame[n] = 1
		never = int(frame[n/2])
	}
}
