// Truthscore scores bioinformatics results against known truth.
package main

import "github.com/truthscore/truthscore/internal/cli"

func main() { cli.Main() }
