//go:build unix && !darwin && !linux

package files

// quietly is no flag here.
const quietly = 0
