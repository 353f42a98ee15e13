package layout

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Taxdump returns the files of NCBI's taxonomy dump on this machine, given as a folder, as
// its nodes.dmp or as an archive. Loose files are preferred, being quicker to read.
func Taxdump(folderOrArchive string) ([]string, error) {
	const nodesFile, archiveFile = "nodes.dmp", "taxdump.tar.gz"
	if _, err := os.Stat(folderOrArchive); err != nil {
		return nil, err
	}
	folder := folderOrArchive
	if strings.TrimSuffix(filepath.Base(folderOrArchive), ".gz") == nodesFile {
		folder = filepath.Dir(folderOrArchive)
	} else if !IsFolder(folder) {
		return []string{folderOrArchive}, nil
	}
	find := func(name string) []string {
		for _, file := range []string{filepath.Join(folder, name), filepath.Join(folder, name+".gz")} {
			// A broken link is found, so that it is reported and not taken for no file.
			if _, err := os.Lstat(file); err == nil {
				return []string{file}
			}
		}
		return nil
	}
	if nodes := find(nodesFile); nodes != nil {
		return slices.Concat(nodes, find("merged.dmp"), find("names.dmp")), nil
	}
	if archive := find(archiveFile); archive != nil {
		return archive, nil
	}
	return nil, fmt.Errorf("%s holds neither %s nor %s", folder, nodesFile, archiveFile)
}
