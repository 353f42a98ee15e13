package taxonomy

import (
	"context"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/taxdump"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// Dump is a taxonomy that has been read.
type Dump struct {
	Taxonomy *taxon.Taxonomy
	// Names is nil if they were not read.
	Names *taxdump.Names
}

func readDump(ctx context.Context, sources Sources, files []FileID, withNames bool, workers int) (*Dump, error) {
	dump := &Dump{Taxonomy: new(taxon.Taxonomy)}
	if withNames {
		dump.Names = new(taxdump.Names)
	}
	reader := taxdump.Dump{Tree: dump.Taxonomy, Names: dump.Names}
	for _, id := range files {
		source := sources.at(id)
		file, err := text.Open(source.Name, source.Content, source.Size)
		if err != nil {
			return nil, err
		}
		if err := reader.Read(ctx, source.Name, file.Reader(), workers); err != nil {
			return nil, err
		}
	}
	if dump.Taxonomy.Nodes() == 0 {
		return nil, fault.New(fault.MalformedFile, "the taxdump has no %s, or an empty one", taxdump.NodesFile)
	}
	return dump, nil
}

// Taxon is what a taxonomy knows of a label. A merged id has its replacement's name and rank.
type Taxon struct {
	Name string
	Rank taxon.Rank
}

// describe looks up the labels of the sections' confusion matrices.
func (d *Dump) describe(sections []taxon.Section) (map[string]Taxon, error) {
	idOf := map[string]uint64{}
	var ids []uint64
	for _, section := range sections {
		if section.Group != taxon.AllReads { // A group has no labels of its own.
			continue
		}
		for _, label := range append(section.CalledTaxa(), section.Taxa...) {
			if id, known := d.Taxonomy.Current(label); known {
				idOf[label], ids = id, append(ids, id)
			}
		}
	}
	names, err := d.Names.Find(ids)
	taxa := make(map[string]Taxon, len(idOf))
	for label, id := range idOf {
		taxa[label] = Taxon{names[id], d.Taxonomy.RankOf(label)}
	}
	return taxa, err
}
