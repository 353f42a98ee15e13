package cli

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// readStrataList reads rows of a name and the path of a BED. As in hap.py, a path is tried
// from the working folder, and then from the list's. A row that names no file is an error,
// unless it is a comment or the columns' titles.
func readStrataList(listPath string, content []byte) (strata []*pb.Stratum, err error) {
	list, err := text.FromBytes(listPath, content)
	if err != nil {
		return nil, err
	}
	var problem error
	err = list.EachLine(func(number int, line []byte) bool {
		row := strings.TrimSpace(string(line))
		name, path := nameAndPath(row)
		beside := filepath.Join(filepath.Dir(listPath), path)
		isTitles := len(strata) == 0 && slices.Contains([]string{"file", "path", "bed"}, strings.ToLower(path))
		switch {
		case strings.Contains(row, "\r"):
			problem = fmt.Errorf("%s: lines end in a lone carriage return; save the file with LF or CRLF line ends", listPath)
		case name != "" && path != "" && exists(path):
			strata = append(strata, &pb.Stratum{Name: name, Bed: client.File(path)})
		case name != "" && path != "" && exists(beside):
			strata = append(strata, &pb.Stratum{Name: name, Bed: client.File(beside)})
		case name == "" && path == "", strings.HasPrefix(name, "#"), isTitles:
		case name == "" || path == "":
			problem = fmt.Errorf("%s line %d: want a name, a tab and a BED file; found %.60q", listPath, number, line)
		default:
			problem = fmt.Errorf("%s line %d: the BED file %.300q is neither in the working folder nor beside the list", listPath, number, path)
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

// nameAndPath returns the first two cells of a row. hap.py wants tabs between them, and a
// spreadsheet may have saved commas or semicolons.
func nameAndPath(row string) (name, path string) {
	reader := csv.NewReader(strings.NewReader(row))
	reader.Comma, reader.LazyQuotes = '\t', true
	if i := strings.IndexAny(row, ",;"); i >= 0 && !strings.Contains(row, "\t") {
		reader.Comma = rune(row[i])
	}
	cells, _ := reader.Read() // A row that cannot be read has no cells.
	cells = append(cells, "", "")
	return strings.TrimSpace(cells[0]), strings.TrimSpace(cells[1])
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
