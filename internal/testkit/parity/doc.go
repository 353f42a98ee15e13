// Package parity holds the differential tests, which give the same command line to
// "truthscore compare" and to real hap.py. They are skipped unless
// TRUTHSCORE_TEST_HAPPY names a hap.py executable, or TRUTHSCORE_TEST_ANSWERS a folder
// of its recorded answers; see docs/parity.md.
package parity
