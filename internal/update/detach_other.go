//go:build !unix

package update

import "errors"

// Detach fails, as updating does on this platform.
func Detach(string, ...string) error { return errors.ErrUnsupported }
