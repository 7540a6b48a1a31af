//go:build unix

package proc

// fromBothEnds orders n descriptors as last, first, second last and so on. A
// new descriptor takes the lowest free number: the top, or a hole near the start.
func fromBothEnds(i, n int) int {
	if i%2 == 0 {
		return n - 1 - i/2
	}
	return i / 2
}
