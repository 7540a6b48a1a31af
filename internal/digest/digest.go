// Package digest tells whether content has changed. It is no defence against
// forgery. The standard hashes either build tables first or read a byte at a
// time, and both show in the start of a shell.
package digest

import (
	"encoding/binary"
	"math/bits"
)

// Sum is a running digest; the zero value is ready.
type Sum uint64

// Add mixes data and its length into the sum.
func (s *Sum) Add(data []byte) {
	s.AddNumber(uint64(len(data)))
	for ; len(data) >= 8; data = data[8:] {
		s.AddNumber(binary.LittleEndian.Uint64(data))
	}
	var tail [8]byte
	copy(tail[:], data)
	s.AddNumber(binary.LittleEndian.Uint64(tail[:]))
}

// AddNumber mixes n into the sum.
func (s *Sum) AddNumber(n uint64) {
	const goldenRatio = 0x9E3779B97F4A7C15
	*s = Sum((bits.RotateLeft64(uint64(*s), 29) ^ n + 1) * goldenRatio)
}
