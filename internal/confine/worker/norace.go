//go:build !race

package worker

// environment is empty, so that a worker holds none of the server's secrets.
var environment []string

func checkForRace(string) {}
