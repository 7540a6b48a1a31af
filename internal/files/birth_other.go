//go:build !linux && !darwin

package files

// BirthOf is always zero here. Windows gives a new folder the birth time of one that has just had its name.
func BirthOf(string) Birth { return Birth{} }
