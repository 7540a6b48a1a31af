//go:build !unix

package main

import "errors"

func exclusive(string) (func(), error) {
	return nil, errors.New("unsupported platform; update with `git pull --ff-only` and build again")
}
