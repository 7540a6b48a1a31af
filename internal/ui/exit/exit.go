// Package exit gives errors the exit code that they end the program with.
package exit

import (
	"errors"
	"fmt"
	"strings"
)

// The exit codes, besides 0 for yes or success.
const (
	No      = 1 // also a failure
	Usage   = 2 // also a bad file
	Refused = 77
	// These two are a shell's, for a program that cannot be started.
	CannotRun = 126
	NotFound  = 127
)

// Error ends the program with a code, and with a message unless Err is nil.
type Error struct {
	Code int
	Err  error
}

func (e Error) Error() string { return fmt.Sprint(e.Err) }

// Of returns how err ends the program. An error without a code is a failure.
func Of(err error) Error {
	if err == nil {
		return Error{}
	}
	coded := Error{No, err}
	errors.As(err, &coded)
	return coded
}

// BadInput makes err, unless it is nil, end the program as bad usage does.
func BadInput(err error) error {
	if err == nil {
		return nil
	}
	return Error{Usage, err}
}

// Answer is the result of a command that asks a question.
func Answer(yes bool) error {
	if yes {
		return nil
	}
	return Error{Code: No}
}

// Message puts the program's name before each of the joined errors.
func Message(err error) string {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var lines []string
		for _, each := range joined.Unwrap() {
			lines = append(lines, Message(each))
		}
		return strings.Join(lines, "\n")
	}
	return "agentsh: " + err.Error()
}
