package cli

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
)

// spellings are the ways to write a command's flags that Python's argparse accepts, and
// that the command lines of hap.py's users therefore hold.
type spellings struct {
	long  map[string]*kong.Flag
	short map[rune]*kong.Flag
}

func newSpellings(flags []*kong.Flag) spellings {
	s := spellings{long: map[string]*kong.Flag{}, short: map[rune]*kong.Flag{}}
	for _, flag := range flags {
		for _, name := range append([]string{flag.Name}, flag.Aliases...) {
			s.long[name] = flag
		}
		if flag.Short != 0 {
			s.short[flag.Short] = flag
		}
	}
	s.long["version"] = s.short['v'] // Kong keeps that name for the program's own flag.
	return s
}

// respell writes each flag as --name or --name=value. What it does not know it leaves
// for kong to answer or refuse.
func (s spellings) respell(args []string) (spelled []string, err error) {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if arg == "--" {
			return slices.Concat(spelled, []string{arg}, args), nil
		}
		var flags []*kong.Flag
		var value *string
		switch {
		case strings.HasPrefix(arg, "--"):
			flags, value, err = s.readLong(arg[2:])
		case looksLikeFlag(arg):
			flags, value = s.readShort(arg[1:])
		}
		if err != nil {
			return nil, err
		}
		if len(flags) == 0 {
			spelled = append(spelled, arg)
			continue
		}
		for _, flag := range flags {
			spelled = append(spelled, "--"+flag.Name)
		}
		if last := flags[len(flags)-1]; value == nil && !last.IsBool() {
			if len(args) == 0 || looksLikeFlag(args[0]) {
				return nil, fmt.Errorf("--%s needs a value", last.Name)
			}
			value, args = &args[0], args[1:]
		}
		if value != nil {
			spelled[len(spelled)-1] += "=" + *value
		}
	}
	return spelled, nil
}

// readLong reads "name" or "name=value". The name may be cut short where only one of
// hap.py's flags starts so. Our own flags are never abbreviated, so that adding one breaks
// no command line.
func (s spellings) readLong(text string) (flags []*kong.Flag, value *string, err error) {
	name, attached, hasValue := strings.Cut(text, "=")
	if hasValue {
		value = &attached
	}
	if flag := s.long[name]; flag != nil {
		return []*kong.Flag{flag}, value, nil
	}
	var fitting []string
	for _, full := range slices.Sorted(maps.Keys(s.long)) {
		if flag := s.long[full]; strings.HasPrefix(full, name) && isHappyFlag(flag) && !slices.Contains(flags, flag) {
			flags, fitting = append(flags, flag), append(fitting, "--"+full)
		}
	}
	if len(flags) > 1 {
		return nil, nil, fmt.Errorf("--%s could be any of %s", name, strings.Join(fitting, ", "))
	}
	return flags, value, nil
}

// readShort reads one or more letters, of which the last may have its value attached.
func (s spellings) readShort(text string) (flags []*kong.Flag, value *string) {
	for i, letter := range text {
		flag := s.short[letter]
		if flag == nil {
			return nil, nil
		}
		flags = append(flags, flag)
		if rest := text[i+1:]; !flag.IsBool() && rest != "" {
			attached := strings.TrimPrefix(rest, "=")
			return flags, &attached
		}
	}
	return flags, nil
}

// looksLikeFlag is false for "-", which is stdin, and for a negative number.
func looksLikeFlag(arg string) bool {
	_, notNumber := strconv.ParseFloat(arg, 64)
	return len(arg) > 1 && arg[0] == '-' && notNumber != nil
}

func isHappyFlag(flag *kong.Flag) bool {
	return flag.Group != nil && strings.HasPrefix(flag.Group.Key, "hap.py")
}
