// Package must ends the program at the first error, since a measurement cannot go on after one.
package must

import "log"

// Get gives the value of a call that has to succeed.
func Get[T any](value T, err error) T {
	Do(err)
	return value
}

// Do takes the error of a call that has to succeed.
func Do(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
