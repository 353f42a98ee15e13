package join

// pageRows is how many rows are allocated at a time, so that growing never holds two
// copies of them.
const pageRows = 1 << 12

// column is a list of numbers that are 0 until set. It takes no memory for a page of
// zeros, so second lines, lengths and read types cost nothing where there are none.
type column []*[pageRows]uint32

func (c column) get(i int) uint32 {
	if page := i / pageRows; page < len(c) && c[page] != nil {
		return c[page][i%pageRows]
	}
	return 0
}

func (c *column) set(i int, value uint32) {
	if value == 0 {
		return
	}
	page := i / pageRows
	if page >= len(*c) || (*c)[page] == nil {
		c.allocate(page)
	}
	(*c)[page][i%pageRows] = value
}

func (c *column) allocate(page int) {
	for len(*c) <= page {
		*c = append(*c, nil)
	}
	(*c)[page] = new([pageRows]uint32)
}

// rows holds what the files say of each id, in order of first appearance.
type rows struct {
	files, count int
	// These have a number for each file of each row.
	first, firstLength, second, secondLength column
	// These have one for each row. idEnds are places in the row's page of ids.
	truth, readType, idEnds column
	ids                     [][]byte
}

// add adds a row. The id may be nil in all rows.
func (r *rows) add(id []byte, from origin) {
	row := r.count
	r.count++
	r.truth.set(row, from.truth)
	r.readType.set(row, from.readType)
	if id == nil {
		return
	}
	if row%pageRows == 0 {
		r.ids = append(r.ids, nil)
	}
	page := &r.ids[row/pageRows]
	*page = append(*page, id...)
	r.idEnds.set(row, uint32(len(*page)))
}

func (r *rows) id(row int) []byte {
	if r.ids == nil {
		return nil
	}
	var start uint32
	if row%pageRows > 0 {
		start = r.idEnds.get(row - 1)
	}
	return r.ids[row/pageRows][start:r.idEnds.get(row)]
}

func (r *rows) origin(row int) origin { return origin{r.truth.get(row), r.readType.get(row)} }

func (r *rows) lines(row, file int) idLines {
	i := row*r.files + file
	return idLines{entry{r.first.get(i), r.firstLength.get(i)}, entry{r.second.get(i), r.secondLength.get(i)}}
}

func (r *rows) setLines(row, file int, lines idLines) {
	i := row*r.files + file
	r.first.set(i, lines.first.packed)
	r.firstLength.set(i, lines.first.length)
	r.second.set(i, lines.second.packed)
	r.secondLength.set(i, lines.second.length)
}
