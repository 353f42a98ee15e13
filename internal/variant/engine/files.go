package engine

import (
	"fmt"

	"github.com/truthscore/truthscore/internal/files/input"
)

// The places of a job's files. One that is absent has no Handle.
const (
	referenceFile = iota
	referenceIndexFile
	referenceBlockIndexFile
	truthFile
	truthIndexFile
	mutationsFile
	confidentFile
	queryFile
)

// files returns the round's files, each in its place.
func (r Round) files() []input.File {
	files := make([]input.File, queryFile)
	for place, f := range map[int]*input.File{
		referenceFile: r.Reference, referenceIndexFile: r.ReferenceIndex, referenceBlockIndexFile: r.ReferenceBlockIndex,
		truthFile: r.Truth, truthIndexFile: r.TruthIndex, mutationsFile: r.Mutations, confidentFile: r.Confident,
	} {
		if f != nil {
			files[place] = *f
		}
	}
	return files
}

// roundKey is equal for two jobs only if what one prepared serves the other. Names
// are part of it because messages repeat them.
func roundKey(files []input.File, setup Setup) string {
	key := fmt.Appendf(nil, "%v %q %d %t", setup.Region, setup.TruthSample, setup.Targets, setup.Plain)
	for _, f := range files[:queryFile] {
		key = fmt.Appendf(key, " %q %q", f.Name, f.ID)
	}
	return string(key)
}
