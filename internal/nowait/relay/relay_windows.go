package relay

import "errors"

// Start fails: no shell that agentsh prepares on Windows can redirect its own streams.
func Start(Name, ...string) (Pipes, error) { return Pipes{}, errors.ErrUnsupported }

// Serve has nothing to serve.
func Serve(Name, func() bool) {}

// Flush has nothing to wait for.
func Flush(Name) {}
