package cli

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/variant/minos"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
	"github.com/truthscore/truthscore/server"
)

// maxManifestBytes is far more than the callsets of one request can fill.
const maxManifestBytes = 16 << 20

// manifestRound is what the rows of one round have in common.
type manifestRound struct {
	name, reference, truth, mutations, confident, region string
	targets                                              uint32
}

// manifest gathers a manifest's rows into rounds, in order of first appearance.
type manifest struct {
	folder   string
	keys     []manifestRound
	rounds   []*pb.RankRound
	callsets int
}

func readManifest(path string) ([]*pb.RankRound, error) {
	file, err := os.Open(localPath(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := readAtMost(path, file)
	if err != nil {
		return nil, err
	}
	t, err := text.FromBytes(path, content)
	if err != nil {
		return nil, err
	}
	if content, err = readAtMost(path, t.Reader()); err != nil {
		return nil, err
	}
	return parseManifest(path, string(content))
}

func readAtMost(path string, r io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, maxManifestBytes+1))
	if len(content) > maxManifestBytes {
		return nil, fault.New(fault.LimitExceeded, "%s is larger than %d MiB; is it a manifest?", path, maxManifestBytes>>20)
	}
	return content, err
}

func parseManifest(path, content string) ([]*pb.RankRound, error) {
	rows, header := findHeader(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content))
	if rows == nil {
		return nil, fault.New(fault.MalformedFile, "%s has no header with the columns config, query, reference, truth, mutations and region", path)
	}
	if err := checkColumns(header); err != nil {
		line, _ := rows.FieldPos(0)
		return nil, fault.At(path, line, "%v", err)
	}
	m := manifest{folder: filepath.Dir(path)}
	for cells, err := rows.Read(); !errors.Is(err, io.EOF); cells, err = rows.Read() {
		if err != nil {
			return nil, fault.New(fault.MalformedFile, "%s: %v", path, err)
		}
		if err := m.addRow(header, cells); err != nil {
			line, _ := rows.FieldPos(0)
			return nil, fault.At(path, line, "%v", err)
		}
	}
	if len(m.rounds) == 0 {
		return nil, fault.New(fault.MalformedFile, "%s lists no callsets", path)
	}
	return m.rounds, nil
}

// findHeader returns the columns' names, and a reader of the rows under them. The
// separator is the one by which some row has both config and query, and any rows
// above that one are a title.
func findHeader(content string) (rows *csv.Reader, header []string) {
	for _, separator := range ",\t;" {
		rows := csv.NewReader(strings.NewReader(content))
		rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes, rows.TrimLeadingSpace = separator, -1, true, separator != '\t'
		for cells, err := rows.Read(); err == nil; cells, err = rows.Read() {
			for i := range cells {
				cells[i] = strings.ToLower(strings.Trim(cells[i], " #"))
			}
			if slices.Contains(cells, "config") && slices.Contains(cells, "query") {
				return rows, cells
			}
		}
	}
	return nil, nil
}

// checkColumns wants even the columns whose cells may be empty, so that a misspelt
// name cannot leave a round without its targets or region.
func checkColumns(header []string) error {
	has := map[string]bool{}
	for _, name := range header {
		if name != "" && has[name] {
			return fmt.Errorf("there are two columns %q", name)
		}
		has[name] = true
	}
	for _, name := range []string{"reference", "truth", "mutations", "region"} {
		if !has[name] && (name != "mutations" || !has["targets"]) {
			return fmt.Errorf("the column %s is missing", name)
		}
	}
	return nil
}

func (m *manifest) addRow(header, cells []string) error {
	row := map[string]string{}
	for i, cell := range cells {
		cell = strings.TrimSpace(cell)
		switch {
		case cell == "":
		case i >= len(header):
			return errors.New("the row has more cells than the header; quote a region that has commas")
		default:
			row[header[i]] = cell
		}
	}
	if len(row) == 0 || strings.HasPrefix(strings.TrimSpace(cells[0]), "#") {
		return nil
	}
	for _, name := range []string{"config", "reference", "truth"} {
		if row[name] == "" {
			return fmt.Errorf("the row has no %s", name)
		}
	}
	round, err := m.roundOf(row)
	if err != nil {
		return err
	}
	config := strings.ToValidUTF8(row["config"], "\uFFFD")
	if slices.ContainsFunc(round.GetQueries(), func(q *pb.Query) bool { return q.GetLabel() == config }) {
		return fmt.Errorf("the config %q has a second callset on this truth and region; if it is of another round, name the rounds in a column round", config)
	}
	m.callsets++
	if m.callsets > server.MaxQueries {
		return fmt.Errorf("a manifest may list at most %d callsets", server.MaxQueries)
	}
	query := client.File(m.locate(row["query"]))
	if query == nil { // A run that failed costs only its own score.
		query = &pb.File{Name: "the callset of " + config, Source: &pb.File_Unreadable{Unreadable: "its cell in the manifest is empty"}}
	}
	round.Queries = append(round.Queries, &pb.Query{Label: config, Vcf: query})
	return nil
}

// roundOf returns the round of a row, which it adds if it is new.
func (m *manifest) roundOf(row map[string]string) (*pb.RankRound, error) {
	key := manifestRound{
		name: row["round"], reference: m.locate(row["reference"]), truth: m.locate(row["truth"]),
		mutations: m.locate(row["mutations"]), confident: m.locate(row["confident"]),
	}
	region, err := minos.ParseRegion(row["region"])
	if err != nil {
		return nil, err
	}
	if region != nil {
		key.region = region.String()
	}
	// A mutations VCF tells the number too. One blank cell makes pandas write a column as floats.
	if cell := row["targets"]; cell != "" && key.mutations == "" {
		targets, err := strconv.ParseUint(strings.TrimSuffix(cell, ".0"), 10, 32)
		if err != nil || targets == 0 {
			return nil, fmt.Errorf("targets is %.40q, not a whole number above 0", cell)
		}
		key.targets = uint32(targets)
	}
	// Rows that spell one file in two ways are still of one round.
	named := key
	for _, path := range []*string{&key.reference, &key.truth, &key.mutations, &key.confident} {
		*path = realPath(*path)
	}
	if i := slices.Index(m.keys, key); i >= 0 {
		return m.rounds[i], nil
	}
	if key.name != "" && slices.ContainsFunc(m.keys, func(other manifestRound) bool { return other.name == key.name }) {
		return nil, fmt.Errorf("the round %q has other files, another region or other targets in an earlier row", key.name)
	}
	round := &pb.RankRound{
		Name:      strings.ToValidUTF8(cmp.Or(key.name, strconv.Itoa(len(m.rounds)+1)), "\uFFFD"),
		Reference: client.File(named.reference), Truth: client.File(named.truth), Mutations: client.File(named.mutations),
		Confident: client.File(named.confident), Region: strings.ToValidUTF8(key.region, "\uFFFD"), Targets: key.targets,
	}
	m.keys, m.rounds = append(m.keys, key), append(m.rounds, round)
	return round, nil
}

// locate returns the path that a cell names, or "" for an empty cell.
func (m *manifest) locate(cell string) string {
	if cell == "" || filepath.IsAbs(cell) {
		return cell
	}
	if strings.HasPrefix(cell, "..") { // Join would go up from a link's name, not from its target.
		return filepath.Join(realPath(m.folder), cell)
	}
	return filepath.Join(m.folder, cell)
}

// realPath returns a path with no link in it, from the root. It leaves one that leads nowhere.
func realPath(path string) string {
	absolute, err := filepath.Abs(path)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if path == "" || err != nil {
		return path
	}
	return absolute
}
