//go:build race

package worker

import "strings"

// environment makes a worker end at its first race. It would otherwise report the
// race where nobody reads, and go on.
var environment = []string{"GORACE=halt_on_error=1"}

// checkForRace makes a worker's race the whole program's failure. As the failure of
// one job it would go unseen, since a job whose worker died is tried again.
func checkForRace(output string) {
	if strings.Contains(output, "WARNING: DATA RACE") {
		panic("in a worker:\n" + output)
	}
}
