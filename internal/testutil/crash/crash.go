// Package crash kills a test's child process at a chosen point, so that a test can try each. It needs Linux.
package crash
