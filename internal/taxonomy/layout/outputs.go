package layout

import (
	"path"
	"strings"
)

// Output is what the name "<sample>_<run>.<tool>.out" says of a classifier's output.
type Output struct {
	Sample, Run, Tool string
	// Custom tells that the tool was written "custom_<tool>", and so names no format.
	Custom bool
}

// toolAliases are the other names under which SamovaR writes a tool's files.
var toolAliases = map[string]string{
	"krakenu": "krakenuniq", "krakenunique": "krakenuniq", "metaphlan4": "metaphlan", "mpa": "metaphlan", "mp4": "metaphlan",
}

// ParseOutput reports whether a file is named as a classifier's output, perhaps gzipped.
// The sample is the given number of fields between underscores or, for 0, all but the last.
func ParseOutput(name string, sampleFields int) (Output, bool) {
	rest, ok := strings.CutSuffix(strings.TrimSuffix(path.Base(name), ".gz"), ".out")
	dot := strings.LastIndexByte(rest, '.')
	if !ok || dot < 0 {
		return Output{}, false
	}
	fields := strings.Split(rest[:dot], "_")
	if sampleFields == 0 {
		sampleFields = max(1, len(fields)-1)
	}
	sampleFields = min(sampleFields, len(fields))
	o := Output{Sample: strings.Join(fields[:sampleFields], "_"), Run: strings.Join(fields[sampleFields:], "_")}
	o.Tool, o.Custom = strings.CutPrefix(rest[dot+1:], "custom_")
	if tool, ok := toolAliases[strings.ToLower(o.Tool)]; ok && !o.Custom {
		o.Tool = tool
	}
	return o, o.Tool != ""
}

// IsRaw reports whether a file is named as a classifier's output.
func IsRaw(name string) bool {
	_, ok := ParseOutput(name, 0)
	return ok
}
