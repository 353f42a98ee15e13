package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/format/text"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// strata returns those of --stratification and then those of --stratification-region.
func (f countingFlags) strata() (strata []*pb.Stratum, err error) {
	if f.Stratification != "" {
		content, err := os.ReadFile(f.Stratification)
		if err != nil {
			return nil, err
		}
		if strata, err = readStrataList(f.Stratification, content); err != nil {
			return nil, err
		}
	}
	for _, region := range f.StratificationRegion {
		name, path, _ := strings.Cut(region, ":")
		if name == "" || path == "" {
			return nil, usagef("--stratification-region takes NAME:BED, not %q", region)
		}
		strata = append(strata, &pb.Stratum{Name: name, Bed: client.File(path)})
	}
	return strata, nil
}

// readStrataList reads lines of a name, a tab and the path of a BED. As in hap.py, a path
// is tried from the working folder, and then from the list's.
func readStrataList(listPath string, content []byte) (strata []*pb.Stratum, err error) {
	list, err := text.FromBytes(listPath, content)
	if err != nil {
		return nil, err
	}
	var problem error
	err = list.EachLine(func(number int, line []byte) bool {
		name, path, _ := strings.Cut(strings.TrimSpace(string(line)), "\t")
		name, path = strings.TrimSpace(name), strings.TrimSpace(path)
		beside := filepath.Join(filepath.Dir(listPath), path)
		switch {
		case name == "":
		case path == "":
			problem = fmt.Errorf("%s line %d: want a name, a tab and a BED file; found %.60q", listPath, number, line)
		case exists(path):
			strata = append(strata, &pb.Stratum{Name: name, Bed: client.File(path)})
		case exists(beside):
			strata = append(strata, &pb.Stratum{Name: name, Bed: client.File(beside)})
		default:
			problem = fmt.Errorf("%s line %d: %.300q is neither in the working folder nor beside the list", listPath, number, path)
		}
		return problem == nil
	})
	switch {
	case err != nil:
		return nil, err
	case problem == nil && len(strata) == 0:
		return nil, fmt.Errorf("%s lists no strata", listPath)
	}
	return strata, problem
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
