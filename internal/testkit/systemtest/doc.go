// Package systemtest tests the whole product as its users meet it: servers are
// real processes on loopback, with real workers, signals and state folders.
//
// The test binary stands in for truthscore, so that -race covers the servers too.
package systemtest
